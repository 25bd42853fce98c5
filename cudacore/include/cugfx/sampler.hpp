#pragma once

#include <cuda_runtime_api.h>

namespace cugfx {

/// Says how a texture is filtered and addressed. The border colour is always transparent black.
struct Sampler {
  cudaTextureFilterMode filter = cudaFilterModeLinear;
  /// What a coordinate outside the image reads. The wrap and mirror modes need normalised coordinates.
  cudaTextureAddressMode address = cudaAddressModeClamp;
  /// If set, coordinates run from 0 to 1. Otherwise they run from 0 to the size in texels, and the texture has only one
  /// mip level. Either way, a texel's centre is half a texel from its edge.
  bool normalized = true;

  friend bool operator==(const Sampler&, const Sampler&) = default;
};

}  // namespace cugfx
