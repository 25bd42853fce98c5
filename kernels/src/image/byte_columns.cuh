#pragma once

// A flat image of four bytes a texel as the source of `resample`.

#include "image/image_pair.cuh"
#include "image/summing_tile.cuh"

namespace cugfx::kernels {

/// Sums in whole numbers and two rows with each instruction. That takes a quarter
/// as many instructions as floats do, and fewer registers. A thread has the loads of `RowsAtOnce` rows in flight.
template <int RowsAtOnce>
struct ByteColumns {
  static constexpr int blocks_at_a_time = RowsAtOnce > 6 ? 2 : 5;

  using Totals = unsigned[four][4];

  /// Adds the two halves of `weights` times two of the four bytes, the low two if `pair` is 0.
  __host__ __device__ __forceinline__ static void add_two(unsigned& sum, unsigned weights, unsigned bytes, int pair) {
#ifdef __CUDA_ARCH__
    sum = pair == 0 ? __dp2a_lo(weights, bytes, sum) : __dp2a_hi(weights, bytes, sum);
#else
    const unsigned two = pair == 0 ? bytes : bytes >> 16U;
    sum += ((weights & 0xffffU) * (two & 0xffU)) + ((weights >> 16U) * ((two >> 8U) & 0xffU));
#endif
  }

  __host__ __device__ __forceinline__ static void add_rows(Totals& totals, unsigned weights, const FourTexels& first,
                                                           const FourTexels& second) {
    CUGFX_UNROLLED
    for (int number = 0; number < four * 4; ++number) {
      const int column = number / 4;
      const int channel = number % 4;
      add_two(totals[column][channel], weights,
              detail::pick_bytes(first.texels[column].x, second.texels[column].x, channel < 2 ? 0x5140 : 0x7362),
              channel % 2);
    }
  }

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun scaled(const Totals& totals, float scale) const {
    PixelRun sums;
    CUGFX_UNROLLED
    for (int column = 0; column < four; ++column) {
      const auto channel = [&](int number)
                               CUGFX_IN_LINE { return static_cast<float>(totals[column][number]) * (scale / 255); };
      sums.colors[column] = source.texels.format == Format::bgra8_unorm
                                ? float4{channel(2), channel(1), channel(0), channel(3)}
                                : float4{channel(0), channel(1), channel(2), channel(3)};
    }
    return sums;
  }

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun sum(const WeightedRows& rows, int x, int /*z*/) const {
    const auto weight = [&](int y) { return static_cast<unsigned>(rows.down.whole_weight(rows.footprint, y)); };
    const ConstSurfaceView view = as_flat_bytes(source.texels);
    Totals totals = {};
    CUGFX_ROLLED
    for (int first = rows.first; first <= rows.last; first += RowsAtOnce * rows.step) {
      // A row past the last has only zeros, so its weight does not matter.
      FourTexels loaded[RowsAtOnce] = {};
      CUGFX_UNROLLED
      for (int row = 0; row < RowsAtOnce; ++row) {
        if (const int y = first + (row * rows.step); y <= rows.last) loaded[row] = load_four(view, x, y, 0);
      }
      CUGFX_UNROLLED
      for (int row = 0; row < RowsAtOnce; row += 2) {
        const int y = first + (row * rows.step);
        add_rows(totals, detail::join_halves(weight(y), weight(y + rows.step)), loaded[row], loaded[row + 1]);
      }
    }
    return scaled(totals, rows.footprint.scale);
  }

  /// The kernels of one pass get the same argument, so this must be all that `ImageColumns` has too.
  SourceImage source;
};

}  // namespace cugfx::kernels
