#pragma once

#include <cuda_runtime_api.h>

namespace cugfx {

/// How a texture is read. The border colour is transparent black.
struct Sampler {
  cudaTextureFilterMode filter = cudaFilterModeLinear;
  /// Wrap and mirror need normalised coordinates.
  cudaTextureAddressMode address = cudaAddressModeClamp;
  /// Coordinates run from 0 to 1 if set, else from 0 to the size. Texel centres are at halves.
  bool normalized = true;

  friend bool operator==(const Sampler&, const Sampler&) = default;
};

}  // namespace cugfx
