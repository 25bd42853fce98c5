#pragma once

// Works out, on one axis, which source texels count towards a pixel and how much.

#include "resample.hpp"

// Keeps a short loop from being unrolled, which would only cost registers.
#ifdef __CUDA_ARCH__
#define CUGFX_ROLLED _Pragma("unroll 1")
#else
#define CUGFX_ROLLED
#endif

namespace cugfx::kernels {

struct alignas(16) Footprint {
  int first;
  int last;
  /// This is the distance of the first texel from the pixel's centre.
  float distance;
  /// Each weight is multiplied by this, so that the weights add up to the total that was asked for.
  float scale;
};

/// Distances are whole numbers of a unit that divides both half a texel and half a pixel. A footprint is therefore
/// exact, and holds no texel with a weight of 0. Such a weight would turn an infinite texel into NaN.
class FilterAxis {
 public:
  FilterAxis(Profile profile, int texels, int pixels)
      : ratio_(static_cast<std::size_t>(texels), static_cast<std::size_t>(pixels)),
        texels_(texels),
        step_(2 * static_cast<float>(ratio_.to)),
        reach_(static_cast<float>(profile == Profile::tent ? 2 * std::max(ratio_.from, ratio_.to)
                                                           : ratio_.from + ratio_.to)),
        heaviest_(profile == Profile::tent ? reach_ : step_) {}

  [[nodiscard]] __host__ __device__ Footprint footprint(int pixel, float total_weight) const {
    const long long to = ratio_.to;
    const long long centre = ((2LL * pixel) + 1) * ratio_.from;
    const auto reach = static_cast<int>(reach_);
    const auto first = static_cast<int>(centre + to > reach ? (centre + to - reach) / (2 * to) : 0);
    const auto last = static_cast<int>((centre + reach - to - 1) / (2 * to));
    Footprint found{first, last < texels_ ? last : texels_ - 1,
                    static_cast<float>(static_cast<int>((((2LL * first) + 1) * to) - centre)), 1};
    float total = 0;
    CUGFX_ROLLED
    for (int texel = first; texel <= found.last; ++texel) total += weight(found, texel);
    found.scale = total_weight / total;
    return found;
  }

  [[nodiscard]] __host__ __device__ float weight(const Footprint& footprint, int texel) const {
    const float distance = footprint.distance + (static_cast<float>(texel - footprint.first) * step_);
    return fminf(reach_ - fabsf(distance), heaviest_) * footprint.scale;
  }

  /// Gives the number of neighbouring pixels whose footprints fit within this many texels.
  [[nodiscard]] int pixels_within(int texels) const {
    const int spare = (texels * ratio_.to) - static_cast<int>(reach_);
    return (spare / std::max(ratio_.from, 1)) + 1;
  }

 private:
  Ratio ratio_;
  int texels_;
  float step_;
  float reach_;
  float heaviest_;
};

}  // namespace cugfx::kernels
