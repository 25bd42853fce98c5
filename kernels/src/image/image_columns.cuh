#pragma once

// An image as the source of `resample`.

#include "image/image_pair.cuh"
#include "image/summing_tile.cuh"

namespace cugfx::kernels {

struct ImageColumns {
  /// These save room in a tile, and are quick to decode.
  using CompactFormats =
      detail::FormatList<Format::rgba8_unorm, Format::bgra8_unorm, Format::rgba16_float, Format::r32_float>;
  static constexpr int blocks_at_a_time = 4;

  [[nodiscard]] __host__ __device__ const ConstSurfaceView& image() const { return source.texels; }

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun load(int x, int y, int z) const {
    return image().flat() ? load_run(image(), x, y) : load_any_run(image(), x, y, z);
  }

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun sum(const WeightedRows& rows, int x, int z) const {
    PixelRun sums{};
    const auto sum_known = [&](const ConstSurfaceView& view) CUGFX_IN_LINE { sums = sum_floats(view, rows, x); };
    if (x + four <= image().width && detail::with_common_format(image(), sum_known)) return sums;
    return rows.sum([&](int y) CUGFX_IN_LINE { return load_any_run(image(), x, y, z); });
  }

  /// The loads of up to 64 bytes are in flight together.
  __host__ __device__ __forceinline__ static PixelRun sum_floats(const ConstSurfaceView& view, const WeightedRows& rows,
                                                                 int x) {
    PixelRun sums{};
    const int at_once = detail::texels_per_store(view.format);
    CUGFX_ROLLED
    for (int y = rows.first; y <= rows.last; y += at_once * rows.step) {
      const auto wanted = [&](int row) { return row == 0 || (row < at_once && y + (row * rows.step) <= rows.last); };
      FourTexels loaded[4] = {};
      CUGFX_UNROLLED
      for (int row = 0; row < 4; ++row) {
        if (wanted(row)) loaded[row] = load_four(view, x, y + (row * rows.step), 0);
      }
      CUGFX_UNROLLED
      for (int row = 0; row < 4; ++row) {
        if (wanted(row)) rows.add(sums, y + (row * rows.step), loaded[row].decoded(view.format));
      }
    }
    return sums;
  }

  SourceImage source;
};

}  // namespace cugfx::kernels
