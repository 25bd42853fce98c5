#include <algorithm>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/graph.hpp>

#include "fail.hpp"
#include "plan.hpp"
#include "stall.hpp"

namespace cugfx {

Graph::Graph(std::string name) : data_(std::make_unique<detail::GraphData>(std::move(name))) {}

Graph::~Graph() {
  if (!data_) return;
  // Its queued host calls need it, and during a stall cannot be waited for.
  if (std::ranges::any_of(data_->passes, [](const auto& pass) { return pass->kind == detail::PassKind::host_call; }))
    detail::look_for_stall();
  if (detail::stalled()) detail::postpone([data = data_.release()] { delete data; });
}

Graph::Graph(Graph&&) noexcept = default;

Graph& Graph::operator=(Graph&& other) noexcept {
  Graph replaced(std::move(other));
  std::swap(data_, replaced.data_);
  return *this;
}

detail::GraphData& Graph::data() const {
  if (!data_) detail::fail(ErrorCode::invalid_argument, {}, "the graph was moved from");
  return *data_;
}

std::size_t Graph::size() const { return data().passes.size(); }

const GraphStats& Graph::stats() const { return data().stats; }

void Graph::time_passes(bool measure) {  // NOLINT(readability-make-member-function-const): it changes the graph
  data().timed = measure;
}

void Graph::take(const std::shared_ptr<detail::PassData>& pass) {
  if (size() == max_passes) {
    detail::fail(ErrorCode::too_large, data_->name, "a graph holds at most ", max_passes,
                 " passes; record it once, not every frame");
  }
  pass->name += " #" + std::to_string(size());
  pass->switches = data_->switches;
  data_->passes.push_back(pass);
}

void detail::switch_pass(PassData& pass, bool enabled) {
  if (std::exchange(pass.enabled, enabled) == enabled || !pass.switches) return;
  pass.mark_changed();
  pass.switches->mark_changed();
}

}  // namespace cugfx
