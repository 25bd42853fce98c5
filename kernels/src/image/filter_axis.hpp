#pragma once

// Works out, on one axis, which source texels count towards a pixel and how much. The filter is a tent that falls to
// nothing at the next pixel or texel, whichever is farther.

#include <algorithm>
#include <cmath>
#include <numeric>

#include <cugfx/detail/inlining.hpp>
#include <cugfx/extent.hpp>

namespace cugfx::kernels {

/// The ratio of the source's size to the destination's on one axis, in lowest terms.
struct Ratio {
  Ratio(std::size_t source, std::size_t destination) {
    const std::size_t common = std::max<std::size_t>(std::gcd(source, destination), 1);
    from = static_cast<int>(source / common);
    to = static_cast<int>(destination / common);
  }

  int from;
  int to;
};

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
  FilterAxis(std::size_t texels, std::size_t pixels)
      : ratio_(texels, pixels),
        texels_(static_cast<int>(texels)),
        step_(2 * static_cast<float>(ratio_.to)),
        reach_(static_cast<float>(2 * std::max(ratio_.from, ratio_.to))) {}

  [[nodiscard]] __host__ __device__ int first_texel(int pixel) const {
    const long long start = centre_of(pixel) + ratio_.to - static_cast<int>(reach_);
    return static_cast<int>(start > 0 ? start / (2LL * ratio_.to) : 0);
  }

  [[nodiscard]] __host__ __device__ int last_texel(int pixel) const {
    const auto last =
        static_cast<int>((centre_of(pixel) + static_cast<int>(reach_) - ratio_.to - 1) / (2LL * ratio_.to));
    return last < texels_ ? last : texels_ - 1;
  }

  [[nodiscard]] __host__ __device__ Footprint footprint(int pixel, float total_weight) const {
    const int first = first_texel(pixel);
    Footprint found{first, last_texel(pixel),
                    static_cast<float>(static_cast<int>((((2LL * first) + 1) * ratio_.to) - centre_of(pixel))), 1};
    found.scale = total_weight / sum_of_weights(found);
    return found;
  }

  [[nodiscard]] __host__ __device__ float weight(const Footprint& footprint, int texel) const {
    const float distance = footprint.distance + (static_cast<float>(texel - footprint.first) * step_);
    return (reach_ - fabsf(distance)) * footprint.scale;
  }

  /// Tells whether each weight before scaling fits 16 bits, and a pixel's sum of weighted bytes fits 32.
  [[nodiscard]] bool has_small_weights() const {
    return reach_ < 0x1p16f && reach_ * static_cast<float>(texels_under(1)) < 0x1p24f;
  }

  /// Gives a texel's weight before scaling, if it does not lie past the pixel's centre.
  [[nodiscard]] __host__ __device__ int rising_weight(int pixel, int texel) const {
    return whole_reach() - static_cast<int>(centre_of(pixel) - (((2LL * texel) + 1) * ratio_.to));
  }

  /// These give the highest weight, the change from one texel to the next, and a texel's weight, all before scaling.
  [[nodiscard]] __host__ __device__ int whole_reach() const { return static_cast<int>(reach_); }
  [[nodiscard]] __host__ __device__ int whole_step() const { return 2 * ratio_.to; }
  [[nodiscard]] __host__ __device__ int whole_weight(const Footprint& footprint, int texel) const {
    return whole_reach() - abs(static_cast<int>(footprint.distance) + ((texel - footprint.first) * whole_step()));
  }

  [[nodiscard]] __host__ __device__ int texels() const { return texels_; }

  /// Gives the most texels that this many neighbouring pixels can need.
  [[nodiscard]] int texels_under(int pixels) const {
    const long long width = (static_cast<long long>(pixels - 1) * ratio_.from) + static_cast<int>(reach_);
    return static_cast<int>(std::min<long long>((width + ratio_.to - 1) / ratio_.to, texels_));
  }

 private:
  [[nodiscard]] __host__ __device__ long long centre_of(int pixel) const { return ((2LL * pixel) + 1) * ratio_.from; }

  /// The distances on each side of the pixel's centre form an arithmetic series.
  [[nodiscard]] __host__ __device__ float sum_of_weights(const Footprint& footprint) const {
    const auto series = [this](float start, float count) { return count * (start + (0.5f * step_ * (count - 1))); };
    const auto count = static_cast<float>(footprint.last - footprint.first + 1);
    const float before = fminf(fmaxf(ceilf(-footprint.distance / step_), 0), count);
    return (count * reach_) + series(footprint.distance, before) -
           series(footprint.distance + (before * step_), count - before);
  }

  Ratio ratio_;
  int texels_;
  float step_;
  float reach_;
};

}  // namespace cugfx::kernels
