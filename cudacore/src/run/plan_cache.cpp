#include "run/plan_cache.hpp"

#include <cugfx/internal/teardown.hpp>

namespace cugfx::detail {

void EndExecutable::operator()(Executable* executable) const {
  if (executable->waits_as_it_ends()) look_for_stall();
  const auto end = [executable] { delete executable; };
  stalled() ? postpone(end) : end();
}

Plan* PlanCache::find(const GraphData& graph, bool recorded) {
  const std::scoped_lock lock(mutex_);
  const auto known = plans_.find({&graph, recorded});
  return known == plans_.end() ? nullptr : &known->second;
}

Plan& PlanCache::store(const GraphData& graph, Plan plan) {
  if (Plan* known = find(graph, plan.recorded)) return *known = std::move(plan);
  std::erase_if(graph.record.watchers, [](const auto& watcher) { return watcher.expired(); });
  graph.record.watchers.push_back(weak_from_this());
  const Plans::key_type key{&graph, plan.recorded};
  const std::scoped_lock lock(mutex_);
  return plans_.emplace(key, std::move(plan)).first->second;
}

void PlanCache::forget(const GraphData& graph) noexcept {
  Plans ended;
  const std::scoped_lock lock(mutex_);
  for (const bool recorded : {false, true}) ended.insert(plans_.extract({&graph, recorded}));
}

void PlanCache::clear() noexcept {
  // The lock is held throughout, so that a graph which ends meanwhile still waits for its host calls.
  const std::scoped_lock lock(mutex_);
  plans_.clear();
}

}  // namespace cugfx::detail
