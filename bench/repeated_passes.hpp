#pragma once

// Times a pass by running a graph that has it many times over, so that starting the run and waiting for it count
// little.

#include <cugfx/runner.hpp>

#include "timing.hpp"

namespace cugfx::bench {

inline constexpr int repeats_in_a_graph = 128;

inline double time_one_pass(Runner& runner, const Graph& graph, int repeats = repeats_in_a_graph) {
  const Stopwatch watch;
  const RunInfo info = runner.run(graph);
  runner.wait();
  const double microseconds = watch.microseconds() / repeats;
  if (info.executor != runner.executor())
    throw std::runtime_error("the graph left the queue: " + std::string(info.reason));
  return microseconds;
}

}  // namespace cugfx::bench
