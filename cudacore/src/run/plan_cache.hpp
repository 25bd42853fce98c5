#pragma once

#include <map>
#include <mutex>

#include <cugfx/internal/runner_state.hpp>

namespace cugfx::detail {

/// The plans of one runner. Each lasts until its graph or the runner ends. Only the runner's thread finds and stores
/// them, but a graph may end on any thread.
class PlanCache final : public GraphWatcher, public std::enable_shared_from_this<PlanCache> {
 public:
  /// Gives null if this runner has not built the graph for that purpose.
  Plan* find(const GraphData& graph, bool recorded);
  /// Replaces the plan that `find` would have given.
  Plan& store(const GraphData& graph, Plan plan);
  void forget(const GraphData& graph) noexcept override;
  void clear() noexcept;

 private:
  using Plans = std::map<std::pair<const GraphData*, bool>, Plan>;

  /// Destroying a plan may wait for the GPU, so `forget` does that outside this lock, and holds up no run.
  std::mutex mutex_;
  Plans plans_;
};

}  // namespace cugfx::detail
