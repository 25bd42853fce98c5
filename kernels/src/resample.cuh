#pragma once

// A weighted mean of source texels for each pixel. A GPU takes as long to load one texel as sixteen bytes of them, so
// four neighbouring pixels are made at once, from wide loads that they share.

#include "image_pair.cuh"

// The loops are short, so unrolling them would only cost registers.
#ifdef __CUDA_ARCH__
#define CUGFX_ROLLED _Pragma("unroll 1")
#else
#define CUGFX_ROLLED
#endif

namespace cugfx::kernels {

enum class Profile : std::uint8_t {
  tent,  ///< falls to nothing at the next pixel or texel, whichever is farther
  box,   ///< how much of each texel the pixel covers
};

/// The source texels on one axis that count towards `count` pixels from `index` on. Distances are whole numbers of
/// some unit, so a texel that does not count has a weight of exactly 0.
template <Profile Shape>
class Weights {
 public:
  __host__ __device__ Weights(Ratio ratio, int size, int index, int count = 1) {
    const unsigned scaled = static_cast<unsigned>(index) * static_cast<unsigned>(ratio.from);
    const unsigned nearby = scaled / static_cast<unsigned>(ratio.to);
    const auto from = static_cast<float>(ratio.from);
    const auto to = static_cast<float>(ratio.to);
    const float centre = static_cast<float>(2 * (scaled - (nearby * static_cast<unsigned>(ratio.to)))) + from - to;
    const float reach = Shape == Profile::tent ? 2 * fmaxf(from, to) : from + to;
    const float per_texel = 0.5f / to;
    const float last_centre = centre + (2 * from * static_cast<float>(count - 1));
    const int lowest = static_cast<int>(nearby) + static_cast<int>(floorf((centre - reach) * per_texel)) + 1;
    const int highest = static_cast<int>(nearby) + static_cast<int>(ceilf((last_centre + reach) * per_texel)) - 1;
    first = lowest < 0 ? 0 : lowest;
    last = highest < size ? highest : size - 1;
    // A power of two that keeps weights below 1, so that sums of a few large floats stay finite.
    const auto unit = detail::bits_as<float>((253U << 23U) - (detail::bits_as<unsigned>(reach) & (255U << 23U)));
    texel_step_ = 2 * to * unit;
    pixel_step_ = 2 * from * unit;
    reach_ = reach * unit;
    start_ = (static_cast<float>(first - static_cast<int>(nearby)) * texel_step_) - (centre * unit);
  }

  /// Zero or less if the texel does not count.
  [[nodiscard]] __host__ __device__ float of(int texel, int pixel = 0) const {
    const float place = start_ + (static_cast<float>(texel - first) * texel_step_);
    const float weight = reach_ - fabsf(place - (static_cast<float>(pixel) * pixel_step_));
    return Shape == Profile::tent ? weight : fminf(weight, texel_step_);
  }

  int first;
  int last;

 private:
  float start_;
  float texel_step_;
  float pixel_step_;
  float reach_;
};

struct FourTexels {
  Texel texels[detail::pixels_per_thread];
};

/// `x` is a multiple of four.
__host__ __device__ __forceinline__ FourTexels load_four(const ConstSurfaceView& view, int x, int y, int z) {
#ifdef __CUDA_ARCH__
  const auto size = static_cast<int>(texel_size(view.format));
  if (view.flat() && x + 4 <= view.width && (size == 4 || size == 8)) {
    const auto a = surf2Dread<uint4>(view.handle, x * size, y, cudaBoundaryModeZero);
    if (size == 4) return {{{a.x, 0, 0, 0}, {a.y, 0, 0, 0}, {a.z, 0, 0, 0}, {a.w, 0, 0, 0}}};
    const auto b = surf2Dread<uint4>(view.handle, (x + 2) * size, y, cudaBoundaryModeZero);
    return {{{a.x, a.y, 0, 0}, {a.z, a.w, 0, 0}, {b.x, b.y, 0, 0}, {b.z, b.w, 0, 0}}};
  }
#endif
  return {{view.load_texel(x, y, z), view.load_texel(x + 1, y, z), view.load_texel(x + 2, y, z),
           view.load_texel(x + 3, y, z)}};
}

/// Sums down each group of four columns first, and then across.
template <Profile Shape>
struct WeightedSums {
  static constexpr int four = detail::pixels_per_thread;
  static constexpr int rows_at_once = 2;

  Weights<Shape> across;
  Weights<Shape> down;
  Weights<Shape> deep;
  detail::PixelRun& means;

  __host__ __device__ __forceinline__ void operator()(const ConstSurfaceView& view) const {
    float totals[four] = {};
    CUGFX_ROLLED
    for (int x = across.first / four * four; x <= across.last; x += four) {
      detail::PixelRun columns{};
      const float column_total = sum_columns(view, x, columns);
      for (int column = 0; column < four; ++column) {
        if (x + column < across.first || x + column > across.last) continue;
        for (int pixel = 0; pixel < four; ++pixel) {
          const float weight = across.of(x + column, pixel);
          // Not even a weight of 0 may meet a texel that does not count, which may be infinite.
          if (weight <= 0) continue;
          detail::accumulate(means.colors[pixel], columns.colors[column], weight);
          totals[pixel] += weight * column_total;
        }
      }
    }
    for (int pixel = 0; pixel < four; ++pixel) {
      float4& c = means.colors[pixel];
      const float scale = 1 / totals[pixel];
      c = {c.x * scale, c.y * scale, c.z * scale, c.w * scale};
    }
  }

 private:
  __host__ __device__ __forceinline__ float sum_columns(const ConstSurfaceView& view, int x,
                                                        detail::PixelRun& columns) const {
    float total = 0;
    CUGFX_ROLLED
    for (int z = view.flat() ? 0 : deep.first; z <= (view.flat() ? 0 : deep.last); ++z) {
      const float of_slice = view.flat() ? 1 : deep.of(z);
      CUGFX_ROLLED
      for (int y = down.first; y <= down.last; y += rows_at_once) {
        FourTexels rows[rows_at_once];
        for (int row = 0; row < rows_at_once; ++row) rows[row] = load_four(view, x, y + row, z);
        for (int row = 0; row < rows_at_once; ++row) {
          const float weight = down.of(y + row) * of_slice;
          if (y + row > down.last || weight <= 0) continue;
          total += weight;
          for (int column = 0; column < four; ++column) {
            detail::accumulate(columns.colors[column], decode(view.format, rows[row].texels[column]), weight);
          }
        }
      }
    }
    return total;
  }
};

template <Profile Shape>
__host__ __device__ __forceinline__ WeightedSums<Shape> sums_for(const SourceImage& source, int3 at,
                                                                 detail::PixelRun& means) {
  const ConstSurfaceView& view = source.texels;
  return {{source.across, view.width, at.x, detail::pixels_per_thread},
          {source.down, view.height, at.y},
          {source.deep, view.depth, at.z},
          means};
}

template <Profile Shape>
CUGFX_OUT_OF_LINE detail::PixelRun resample_any(SourceImage source, int3 at) {
  detail::PixelRun means{};
  sums_for<Shape>(source, at, means)(source.texels);
  return means;
}

template <Profile Shape>
__host__ __device__ __forceinline__ detail::PixelRun resample(const SourceImage& source, int3 at) {
  detail::PixelRun means{};
  if (detail::with_common_format(source.texels, sums_for<Shape>(source, at, means))) return means;
  return resample_any<Shape>(source, at);
}

}  // namespace cugfx::kernels
