#pragma once

// CUDA spreads a graph that has several roots over several hardware channels. While the first waits for graphics, the
// others spin for a whole time slice of two milliseconds. All that follows one kernel stays on that kernel's channel.

#include <cuda_runtime_api.h>

#include <span>
#include <vector>

namespace cugfx::detail {

std::vector<cudaGraphNode_t> roots_of(cudaGraph_t graph);

/// Adds a kernel that does nothing, and makes the roots follow it. An empty node would not do, because CUDA removes it.
void put_kernel_before(cudaGraph_t graph, std::span<const cudaGraphNode_t> roots);

}  // namespace cugfx::detail
