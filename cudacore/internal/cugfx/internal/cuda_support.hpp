#pragma once

#include <vector>

#include <cugfx/error.hpp>

namespace cugfx::detail {

/// It loads the kernel on the current device, and compiles it if it is PTX.
inline cudaFuncAttributes attributes_of(const void* kernel, std::string_view name) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "load the kernel for this GPU", name);
  return attributes;
}

struct KernelParameter {
  std::size_t offset = 0;
  std::size_t size = 0;
};

inline std::vector<KernelParameter> kernel_parameters(const void* kernel, std::string_view name) {
  // Once it is loaded, the only failure left for the loop is the end of the list.
  attributes_of(kernel, name);
  std::vector<KernelParameter> all;
  for (KernelParameter next; cudaFuncGetParamInfo(kernel, all.size(), &next.offset, &next.size) == cudaSuccess;)
    all.push_back(next);
  static_cast<void>(cudaGetLastError());
  return all;
}

}  // namespace cugfx::detail
