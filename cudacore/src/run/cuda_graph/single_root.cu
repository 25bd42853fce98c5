#include <cugfx/error.hpp>

#include "run/cuda_graph/single_root.hpp"

namespace cugfx::detail {

namespace {

__global__ void begin_graph() {}

}  // namespace

std::vector<cudaGraphNode_t> roots_of(cudaGraph_t graph) {
  std::size_t count = 0;
  check(cudaGraphGetRootNodes(graph, nullptr, &count), "list a graph's roots");
  std::vector<cudaGraphNode_t> roots(count);
  if (count != 0) check(cudaGraphGetRootNodes(graph, roots.data(), &count), "list a graph's roots");
  return roots;
}

void put_kernel_before(cudaGraph_t graph, std::span<const cudaGraphNode_t> roots) {
  const cudaKernelNodeParams params{reinterpret_cast<void*>(begin_graph), {1}, {1}, 0, nullptr, nullptr};
  cudaGraphNode_t first = nullptr;
  check(cudaGraphAddKernelNode(&first, graph, nullptr, 0, &params), "add a graph's root");
  const std::vector sources(roots.size(), first);
  check(cudaGraphAddDependencies(graph, sources.data(), roots.data(), nullptr, roots.size()), "add a graph's root");
}

}  // namespace cugfx::detail
