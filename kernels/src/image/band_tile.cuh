#pragma once

// A large reduction of a flat image of four bytes a texel. Each source row counts towards two rows of pixels, so the
// band of rows between the centres of those two is read once for both.

#include <cugfx/detail/filtering.hpp>

#include "base/block_steps.cuh"
#include "base/texel_runs.cuh"
#include "image/resample_layout.hpp"
#include "image/tall_image.cuh"

namespace cugfx::kernels {

/// Two sums for each channel of four columns. The tent is a straight line within a band, so both of its weighted sums
/// follow from these.
struct BandSums {
  /// Adds the products of two words' bytes.
  __host__ __device__ __forceinline__ static void add_products(unsigned& sum, unsigned first, unsigned second) {
#ifdef __CUDA_ARCH__
    sum = __dp4a(first, second, sum);
#else
    for (unsigned shift = 0; shift < 32; shift += 8) sum += ((first >> shift) & 0xffU) * ((second >> shift) & 0xffU);
#endif
  }

  /// Adds four rows. `numbers` has a byte for each, with its place in the band.
  __host__ __device__ __forceinline__ void add(const FourTexels (&rows)[4], unsigned numbers) {
    CUGFX_UNROLLED
    for (int index = 0; index < four * 4; ++index) {
      const int column = index / 4;
      const int channel = index % 4;
      const auto two_channels = [&](int row) CUGFX_IN_LINE {
        return detail::pick_bytes(rows[row].texels[column].x, rows[row + 1].texels[column].x,
                                  channel < 2 ? 0x5140 : 0x7362);
      };
      const unsigned bytes = detail::pick_bytes(two_channels(0), two_channels(2), channel % 2 == 0 ? 0x5410 : 0x7632);
      add_products(plain[column][channel], bytes, 0x01010101);
      add_products(by_number[column][channel], bytes, numbers);
    }
  }

  /// Gives a column's sum with weights that start at `first` and change by `step`, which may have wrapped around.
  [[nodiscard]] __host__ __device__ __forceinline__ float4 weighted(int column, unsigned first, unsigned step) const {
    const auto channel = [&](int number) CUGFX_IN_LINE {
      return static_cast<float>((first * plain[column][number]) + (step * by_number[column][number]));
    };
    return {channel(0), channel(1), channel(2), channel(3)};
  }

  unsigned plain[four][4] = {};
  unsigned by_number[four][4] = {};
};

class BandTile {
 public:
  __host__ __device__ BandTile(const SurfaceView& destination, const BandLayout& layout, uint4* memory, unsigned index)
      : destination_(destination),
        layout_(layout),
        shares_(reinterpret_cast<float4*>(memory)),
        footprints_(reinterpret_cast<Footprint*>(memory + layout.threads)),
        corner_(layout.corner(index)),
        first_column_(layout.across.first_texel(corner_.x) & -four) {}

  __host__ __device__ __forceinline__ void make(const ConstSurfaceView& source) const {
    with_all_threads(layout_.threads, [&](int thread) CUGFX_IN_LINE { sum_band(as_flat_bytes(source), thread); });
    with_all_threads(layout_.threads, [&](int thread) CUGFX_IN_LINE { sum_across(thread); });
    with_all_threads(layout_.threads, [&](int thread) CUGFX_IN_LINE { store(source.format, thread); });
  }

 private:
  __host__ __device__ __forceinline__ void sum_band(const ConstSurfaceView& source, int thread) const {
    if (thread < layout_.columns + layout_.rows) find_footprint(thread);
    const int band = layout_.by_runs.into(thread);
    if (band > layout_.rows) return;
    const int run = thread - (band * layout_.runs);
    const int first = layout_.down.first_texel(corner_.y + band);
    const int end = least(layout_.down.first_texel(corner_.y + band + 1), source.height);
    const BandSums sums = sum_rows(source, first_column_ + (run * four), first, end);

    const auto rising = static_cast<unsigned>(layout_.down.rising_weight(corner_.y + band, first));
    const auto falling = static_cast<unsigned>(layout_.down.whole_reach()) - rising;
    const auto step = static_cast<unsigned>(layout_.down.whole_step());
    CUGFX_UNROLLED
    for (int column = 0; column < four; ++column) {
      const int place = run + (column * layout_.runs);
      if (band > 0) line((2 * band) - 1)[place] = sums.weighted(column, falling, 0 - step);
      if (band < layout_.rows) line(2 * band)[place] = sums.weighted(column, rising, step);
    }
  }

  /// Whatever lies outside the image reads as zeros, so rows past the band are read from there.
  __host__ __device__ __forceinline__ static BandSums sum_rows(const ConstSurfaceView& source, int x, int first,
                                                               int end) {
    BandSums sums;
    unsigned numbers = 0x03020100;
    CUGFX_ROLLED
    for (int y = first; y < end; y += 4, numbers += 0x04040404) {
      FourTexels rows[4];
      CUGFX_UNROLLED
      for (int row = 0; row < 4; ++row) rows[row] = load_four(source, x, y + row < end ? y + row : -1, 0);
      sums.add(rows, numbers);
    }
    return sums;
  }

  /// Pixels past the edge repeat the last one.
  __host__ __device__ __forceinline__ void find_footprint(int index) const {
    const int row = index - layout_.columns;
    const int pixel =
        row < 0 ? least(corner_.x + index, destination_.width - 1) : least(corner_.y + row, destination_.height - 1);
    footprints_[index] = FilterAxis(row < 0 ? layout_.across : layout_.down).footprint(pixel, row < 0 ? 1 : 1.0f / 255);
  }

  /// Each pixel has several neighbouring threads, which take its source columns in turn.
  __host__ __device__ __forceinline__ void sum_across(int thread) const {
    const int pixel = layout_.by_shares.into(thread);
    const int row = layout_.by_columns.into(pixel);
    if (row >= layout_.rows) return;
    const Footprint columns = footprints_[pixel - (row * layout_.columns)];
    float4 sum{};
    for (int x = columns.first + thread - (pixel * layout_.shares); x <= columns.last; x += layout_.shares) {
      const int place = layout_.place_of_column(x - first_column_);
      for (int half = 0; half < 2; ++half)
        detail::accumulate(sum, line((2 * row) + half)[place], layout_.across.weight(columns, x));
    }
    shares_[thread] = sum;
  }

  __host__ __device__ __forceinline__ void store(Format source_format, int pixel) const {
    const int row = layout_.by_columns.into(pixel);
    if (row >= layout_.rows) return;
    float4 sum{};
    for (int share = 0; share < layout_.shares; ++share)
      detail::accumulate(sum, shares_[(pixel * layout_.shares) + share], footprints_[layout_.columns + row].scale);
    destination_.store(corner_.x + pixel - (row * layout_.columns), corner_.y + row,
                       source_format == Format::bgra8_unorm ? float4{sum.z, sum.y, sum.x, sum.w} : sum);
  }

  /// Each row of pixels has two lines of sums, from the bands above and below its centre.
  [[nodiscard]] __host__ __device__ float4* line(int index) const {
    const int first = layout_.columns + layout_.rows + (index * four * layout_.runs);
    return reinterpret_cast<float4*>(footprints_ + first);
  }

  const SurfaceView& destination_;
  const BandLayout& layout_;
  float4* shares_;
  /// There is a footprint for each of the tile's columns, and then one for each of its rows. The lines follow them.
  Footprint* footprints_;
  int2 corner_;
  int first_column_;
};

}  // namespace cugfx::kernels
