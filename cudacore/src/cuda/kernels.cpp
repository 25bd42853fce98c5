// What CUDA can tell of a kernel, and how large its launch must be.

#include <cuda/cmath>
#include <utility>

#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

cudaFuncAttributes attributes_of(const void* kernel, std::string_view name) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "load the kernel for this GPU", name);
  return attributes;
}

std::vector<KernelParameter> kernel_parameters(const void* kernel, std::string_view name) {
  // Load the kernel first, so that the loop's query can fail only at the end of the list.
  attributes_of(kernel, name);
  std::vector<KernelParameter> all;
  for (KernelParameter next; cudaFuncGetParamInfo(kernel, all.size(), &next.offset, &next.size) == cudaSuccess;)
    all.push_back(next);
  static_cast<void>(cudaGetLastError());
  return all;
}

dim3 grid_over(Extent extent, Extent tile, std::string_view name) {
  const auto blocks = [&](std::size_t length, std::size_t step) {
    const std::size_t count = cuda::ceil_div(length, step);
    if (std::cmp_greater(count, std::numeric_limits<int>::max()))
      fail(ErrorCode::too_large, name, extent, " is more than one launch can cover");
    return static_cast<unsigned>(count);
  };
  return {blocks(extent.width, tile.width), blocks(extent.height, tile.height), blocks(extent.depth, tile.depth)};
}

int architecture_of(Device device) {
  return (10 * device.attribute(cudaDevAttrComputeCapabilityMajor)) +
         device.attribute(cudaDevAttrComputeCapabilityMinor);
}

}  // namespace cugfx::detail
