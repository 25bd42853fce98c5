#pragma once

#include <cugfx/error.hpp>

namespace cugfx::detail {

/// It loads the kernel on the current device, and compiles it if it is PTX.
inline cudaFuncAttributes attributes_of(const void* kernel, std::string_view name) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "load the kernel for this GPU", name);
  return attributes;
}

}  // namespace cugfx::detail
