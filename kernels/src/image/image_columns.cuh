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

/// Does the same sums for four bytes a texel, in whole numbers and two rows with each instruction. That takes a quarter
/// as many instructions as floats do, and fewer registers. A thread has the loads of `RowsAtOnce` rows in flight.
template <int RowsAtOnce>
struct ByteColumns {
  static constexpr int blocks_at_a_time = RowsAtOnce <= 6 ? 5 : 2;

  static bool can_sum(const ConstSurfaceView& image, const SummingLayout& layout) {
    return (image.format == Format::rgba8_unorm || image.format == Format::bgra8_unorm) && image.flat() &&
           image.width % four == 0 && layout.down.has_small_weights();
  }

  /// Adds the two halves of `weights` times two of the four bytes, the low two if `pair` is 0.
  __host__ __device__ __forceinline__ static void add_two(unsigned& sum, unsigned weights, unsigned bytes, int pair) {
#ifdef __CUDA_ARCH__
    sum = pair == 0 ? __dp2a_lo(weights, bytes, sum) : __dp2a_hi(weights, bytes, sum);
#else
    const unsigned two = pair == 0 ? bytes : bytes >> 16U;
    sum += ((weights & 0xffffU) * (two & 0xffU)) + ((weights >> 16U) * ((two >> 8U) & 0xffU));
#endif
  }

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun sum(const WeightedRows& rows, int x, int /*z*/) const {
    const ConstSurfaceView view = as_flat_bytes(source.texels);
    unsigned totals[four][4] = {};
    CUGFX_ROLLED
    for (int first = rows.first; first <= rows.last; first += RowsAtOnce * rows.step) {
      FourTexels loaded[RowsAtOnce] = {};
      CUGFX_UNROLLED
      for (int row = 0; row < RowsAtOnce; ++row) {
        if (const int y = first + (row * rows.step); y <= rows.last) loaded[row] = load_four(view, x, y, 0);
      }
      CUGFX_UNROLLED
      for (int row = 0; row < RowsAtOnce; row += 2) {
        // A row past the last has only zeros, so its weight does not matter.
        const auto weight = [&](int which) {
          return rows.down.whole_weight(rows.footprint, first + (which * rows.step));
        };
        const unsigned weights = detail::join_halves(weight(row), weight(row + 1));
        CUGFX_UNROLLED
        for (int number = 0; number < four * 4; ++number) {
          const int column = number / 4;
          const int channel = number % 4;
          add_two(totals[column][channel], weights,
                  detail::pick_bytes(loaded[row].texels[column].x, loaded[row + 1].texels[column].x,
                                     channel < 2 ? 0x5140 : 0x7362),
                  channel % 2);
        }
      }
    }
    PixelRun sums;
    CUGFX_UNROLLED
    for (int column = 0; column < four; ++column) {
      const auto channel = [&](int number) CUGFX_IN_LINE {
        return static_cast<float>(totals[column][number]) * (rows.footprint.scale / 255);
      };
      sums.colors[column] = source.texels.format == Format::bgra8_unorm
                                ? float4{channel(2), channel(1), channel(0), channel(3)}
                                : float4{channel(0), channel(1), channel(2), channel(3)};
    }
    return sums;
  }

  /// The kernels of one pass get the same argument, so this must be all that `ImageColumns` has too.
  SourceImage source;
};

}  // namespace cugfx::kernels
