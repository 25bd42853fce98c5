#pragma once

#include <cugfx/array.hpp>

namespace cugfx::detail {

/// An array's shape as CUDA's allocation and import calls take it: with 0, not 1, for an axis that it lacks.
struct NativeShape {
  explicit NativeShape(const ArrayDesc& desc);

  cudaExtent extent{};
  unsigned flags = 0;
};

}  // namespace cugfx::detail
