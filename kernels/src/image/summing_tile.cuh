#pragma once

// Resampling by any ratio. A block sums the source's columns into shared memory, once for each row of its tile, and
// then sums those across.

#include <cugfx/detail/filtering.hpp>

#include "base/block_steps.cuh"
#include "base/texel_runs.cuh"
#include "image/resample_layout.hpp"
#include "image/tall_image.cuh"

namespace cugfx::kernels {

/// The source rows that count towards one row of pixels, or some of them.
struct WeightedRows {
  int first;
  int last;
  int step;
  FilterAxis down;
  Footprint footprint;

  __host__ __device__ __forceinline__ void add(PixelRun& sums, int y, const PixelRun& row) const {
    const float weight = down.weight(footprint, y);
    for (int column = 0; column < four; ++column) detail::accumulate(sums.colors[column], row.colors[column], weight);
  }

  /// `load(y)` gives a run of one row.
  template <class Load>
  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun sum(const Load& load) const {
    PixelRun sums{};
    CUGFX_ROLLED
    for (int y = first; y <= last; y += step) add(sums, y, load(y));
    return sums;
  }
};

class SummingTile {
 public:
  __host__ __device__ SummingTile(const SurfaceView& destination, const SummingLayout& layout, uint4* memory,
                                  unsigned index)
      : destination_(destination),
        layout_(layout),
        shares_(reinterpret_cast<float4*>(memory)),
        footprints_(reinterpret_cast<Footprint*>(memory + threads_in_a_tile)),
        corner_(layout.corner(index)),
        columns_(least(layout.columns, destination.width - corner_.x)),
        rows_(least(layout.rows, tall_height(destination) - corner_.y)) {}

  /// `source.sum(rows, x, z)` gives the weighted sums of the four columns that start at x.
  template <class Source>
  __host__ __device__ __forceinline__ void make(const Source& source) const {
    with_all_threads([&](int thread) CUGFX_IN_LINE { find_footprints(thread); });
    for (int start = first_column(); start <= last_column(); start += window()) {
      with_all_threads([&](int thread) CUGFX_IN_LINE { sum_down(source, start, thread); });
      with_all_threads([&](int thread) CUGFX_IN_LINE { sum_across(start, thread); });
    }
    // The shares are joined in two rounds, because one pixel may have as many as there are threads.
    const int some = least(threads_in_a_tile, 16 << pixel_bits());
    if (some < threads_in_a_tile) {
      with_all_threads([&](int thread) CUGFX_IN_LINE {
        if (thread < some) shares_[thread] = join_shares(thread, some, threads_in_a_tile);
      });
    }
    with_all_threads([&](int thread) CUGFX_IN_LINE {
      const int row = thread >> layout_.width_bits;
      if (row >= rows_ || (thread & (layout_.width() - 1)) >= columns_) return;
      const int2 place = place_of_row(destination_, corner_.y + row);
      destination_.store(corner_.x + (thread & (layout_.width() - 1)), place.x, place.y,
                         at_full_size(join_shares(thread, 1 << pixel_bits(), some)));
    });
  }

 private:
  __host__ __device__ __forceinline__ void find_footprints(int thread) const {
    CUGFX_ROLLED
    for (int index = thread; index < layout_.width() + rows_; index += threads_in_a_tile) {
      const int row = index - layout_.width();
      // Pixels past the edge repeat the last one.
      const int pixel =
          row < 0 ? corner_.x + least(index, columns_ - 1) : place_of_row(destination_, corner_.y + row).x;
      footprints_[index] =
          FilterAxis(row < 0 ? layout_.across : layout_.down).footprint(pixel, row < 0 ? 1 : sum_scale);
    }
  }

  [[nodiscard]] __host__ __device__ int first_column() const { return footprints_[0].first & -four; }
  [[nodiscard]] __host__ __device__ int last_column() const { return footprints_[layout_.width() - 1].last; }
  [[nodiscard]] __host__ __device__ int window() const { return four * layout_.runs; }

  /// `start` is the first source column of a window.
  template <class Source>
  __host__ __device__ __forceinline__ void sum_down(const Source& source, int start, int thread) const {
    CUGFX_ROLLED
    for (int item = thread; item < (layout_.runs * layout_.parts) << layout_.height_bits; item += threads_in_a_tile) {
      // Neighbouring threads take the even and the odd rows of a run, if the layout interleaves them.
      const int parity = item & (layout_.row_step - 1);
      const int place = item >> (layout_.row_step - 1);
      const int slot = layout_.by_runs.into(place);
      const int run = place - (slot * layout_.runs);
      const int row = slot & (layout_.height() - 1);
      const int stretch = slot >> layout_.height_bits;
      const int x = start + (run * four);
      if (row >= rows_ || x > last_column()) continue;
      const PixelRun sums = source.sum(rows_of(row, stretch, parity), x, place_of_row(destination_, corner_.y + row).y);
      float4* line = line_at((stretch * layout_.row_step) + parity, row);
      for (int column = 0; column < four; ++column) line[run + (column * layout_.runs)] = sums.colors[column];
    }
  }

  /// Adds a thread's share of one window to what it has for its pixel.
  __host__ __device__ __forceinline__ void sum_across(int start, int thread) const {
    const int row = (thread >> layout_.width_bits) & (layout_.height() - 1);
    if (row >= rows_) return;
    const Footprint columns = footprints_[thread & (layout_.width() - 1)];
    const int last = least(columns.last, start + window() - 1);
    float4 sum = start == first_column() ? float4{} : shares_[thread];
    CUGFX_ROLLED
    for (int x = (columns.first > start ? columns.first : start) + (thread >> pixel_bits()); x <= last;
         x += threads_in_a_tile >> pixel_bits()) {
      CUGFX_ROLLED
      for (int part = 0; part < layout_.parts; ++part)
        detail::accumulate(sum, line_at(part, row)[layout_.place_of_column(x - start)],
                           layout_.across.weight(columns, x));
    }
    shares_[thread] = sum;
  }

  [[nodiscard]] __host__ __device__ __forceinline__ float4 join_shares(int first, int step, int end) const {
    float4 sum{};
    for (int share = first; share < end; share += step) detail::accumulate(sum, shares_[share], 1);
    return sum;
  }

  [[nodiscard]] __host__ __device__ int pixel_bits() const { return layout_.width_bits + layout_.height_bits; }

  /// A line holds a window's sums for one row, or for one part of it.
  [[nodiscard]] __host__ __device__ float4* line_at(int part, int row) const {
    const int first = layout_.width() + layout_.height() + (((part * layout_.rows) + row) * window());
    return reinterpret_cast<float4*>(footprints_ + first);
  }

  [[nodiscard]] __host__ __device__ __forceinline__ WeightedRows rows_of(int row, int stretch, int parity) const {
    const Footprint all = footprints_[layout_.width() + row];
    if (layout_.parts == 1) return {all.first, all.last, 1, layout_.down, all};
    const int count = (((all.last - all.first) / layout_.parts) + 1) * layout_.row_step;
    const int start = all.first + (stretch * count);
    return {start + ((start ^ parity) & (layout_.row_step - 1)), least(start + count - 1, all.last), layout_.row_step,
            layout_.down, all};
  }

  const SurfaceView& destination_;
  const SummingLayout& layout_;
  /// Several threads sum the columns of one pixel, and each keeps its share here.
  float4* shares_;
  /// There is a footprint for each of the tile's columns, and then one for each of its rows. The lines follow them.
  Footprint* footprints_;
  int2 corner_;
  int columns_;
  int rows_;
};

}  // namespace cugfx::kernels
