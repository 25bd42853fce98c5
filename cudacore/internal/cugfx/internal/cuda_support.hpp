#pragma once

#include <vector>

#include <cugfx/array.hpp>
#include <cugfx/device.hpp>
#include <cugfx/error.hpp>

namespace cugfx::detail {

/// An array's shape as CUDA's allocation and import calls take it: with 0, not 1, for an axis that it lacks.
struct NativeShape {
  explicit NativeShape(const ArrayDesc& desc);

  cudaExtent extent{};
  unsigned flags = 0;
};

struct KernelParameter {
  std::size_t offset = 0;
  std::size_t size = 0;
};

std::vector<KernelParameter> kernel_parameters(const void* kernel, std::string_view name);
/// Asking for a kernel's attributes loads it on the current device, and compiles it if it is PTX.
cudaFuncAttributes attributes_of(const void* kernel, std::string_view name);

/// The grid that covers an extent, where each block covers one tile. It throws if no launch has that many blocks.
dim3 grid_over(Extent extent, Extent tile, std::string_view name = {});

/// The device's compute capability as one number, such as 90 for sm_90.
int architecture_of(Device device);

bool is_capturing(cudaStream_t stream);

}  // namespace cugfx::detail
