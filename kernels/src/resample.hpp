#pragma once

#include "image_pair.cuh"

namespace cugfx::kernels {

enum class Profile : std::uint8_t {
  tent,  ///< falls to nothing at the next pixel or texel, whichever is farther
  box,   ///< how much of each texel the pixel covers
};

/// Makes a pass, still to be named and added, that sets each pixel to a weighted mean of the source texels around it.
Pass<> resample(const ImagePair& pair, Profile profile);

}  // namespace cugfx::kernels
