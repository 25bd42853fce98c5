#include "bound_graph.hpp"

#include "resource.hpp"

namespace cugfx::detail {

BoundGraph::BoundGraph(const Passes& passes, Space space)
    : space_(space), passes_(passes.begin(), passes.end()), is_stale_(passes.size()) {
  stale_.reserve(passes.size());
}

void BoundGraph::start_watching() {
  std::vector<Watch>& watches = watches_.emplace();
  std::unordered_map<const Versioned*, std::size_t> positions;
  // Backwards, so that the first refresh, which takes from the end, binds in the order recorded.
  for (auto index = static_cast<std::uint32_t>(passes_.size()); index-- > 0;) {
    const auto watch = [&](const Versioned* subject) {
      const auto [position, is_new] = positions.try_emplace(subject, watches.size());
      if (is_new) watches.push_back({subject, subject->version(), {}});
      watches[position->second].passes.push_back(index);
    };
    const PassData& pass = passes_[index].data();
    if (pass.domain && pass.domain->followed()) watch(pass.domain->followed().resource().get());
    for (const Use& use : pass.uses) watch(use.target.resource().get());
    for (std::size_t i = 0; i < pass.arguments.size(); ++i) {
      const Argument& argument = pass.arguments[i];
      if (argument.param && !passes_[index].is_published(i)) watch(argument.param.get());
    }
    mark_stale(index);
  }
}

void BoundGraph::find_stale() {
  if (!watches_) {
    start_watching();
    return;
  }
  for (Watch& watch : *watches_) {
    if (watch.seen == watch.subject->version()) continue;
    watch.seen = watch.subject->version();
    for (const std::uint32_t index : watch.passes) mark_stale(index);
  }
}

void BoundGraph::mark_stale(std::uint32_t index) {
  if (is_stale_[index]) return;
  is_stale_[index] = true;
  stale_.push_back(index);
}

}  // namespace cugfx::detail
