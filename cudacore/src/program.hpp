#pragma once

#include <cugfx/device.hpp>
#include <cugfx/graph.hpp>

#include "ordering.hpp"

namespace cugfx::detail {

using Passes = std::vector<std::shared_ptr<PassData>>;

/// A graph as one executor has built it. This is all that the rest of cugfx knows of executors.
class Program {
 public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  /// Picks up what has changed and queues one run. If it throws, nothing has run.
  virtual void run(cudaStream_t stream) = 0;
};

std::unique_ptr<Program> make_host_program(const Passes& passes);
/// `stats` must outlive the program.
std::unique_ptr<Program> make_cuda_graph_program(const Passes& passes, GraphStats& stats);

/// Words for the first argument that may refer to memory that cugfx cannot see, or empty.
std::string_view opaque_part(const PassData& pass);

/// What a pass touches. One that may reach memory unseen is ordered with every other.
Footprint footprint_of(const PassData& pass);

}  // namespace cugfx::detail
