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
  FilterAxis down;
  Footprint footprint;
  int first;
  int last;
  int step;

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

/// What the threads of a block share.
struct SummingMemory {
  /// There is a footprint for each of the tile's columns, and then one for each of its rows.
  Footprint footprints[2 * threads_in_a_tile];
  float4 sums[most_column_sums];
  /// Several threads sum the columns of one pixel, and each keeps its share here.
  float4 shares[threads_in_a_tile];
};

class SummingTile {
 public:
  __host__ __device__ SummingTile(const SurfaceView& destination, const SummingLayout& layout, SummingMemory& memory,
                                  unsigned index)
      : destination_(destination),
        layout_(layout),
        memory_(memory),
        corner_(layout.corner(index)),
        rows_(least(layout.height(), tall_height(destination) - corner_.y)) {}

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
        if (thread < some) memory_.shares[thread] = join_shares(thread, some, threads_in_a_tile);
      });
    }
    with_all_threads([&](int thread) CUGFX_IN_LINE {
      const int row = thread >> layout_.width_bits;
      if (row >= rows_) return;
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
          row < 0 ? least(corner_.x + index, destination_.width - 1) : place_of_row(destination_, corner_.y + row).x;
      memory_.footprints[index] =
          FilterAxis(row < 0 ? layout_.across : layout_.down).footprint(pixel, row < 0 ? 1 : sum_scale);
    }
  }

  [[nodiscard]] __host__ __device__ int first_column() const { return memory_.footprints[0].first & -four; }
  [[nodiscard]] __host__ __device__ int last_column() const { return memory_.footprints[layout_.width() - 1].last; }
  [[nodiscard]] __host__ __device__ int window() const { return four * layout_.runs; }

  /// `start` is the first source column of a window.
  template <class Source>
  __host__ __device__ __forceinline__ void sum_down(const Source& source, int start, int thread) const {
    CUGFX_ROLLED
    for (int item = thread; item < (layout_.runs * layout_.parts) << layout_.height_bits; item += threads_in_a_tile) {
      // Neighbouring threads take the even and the odd rows of a run, if the layout interleaves them.
      const int parity = item & (layout_.row_step - 1);
      const int place = item >> (layout_.row_step - 1);
      const int band = layout_.by_runs.into(place);
      const int run = place - (band * layout_.runs);
      const int row = band & (layout_.height() - 1);
      const int stretch = band >> layout_.height_bits;
      const int line = (((stretch * layout_.row_step) + parity) << layout_.height_bits) + row;
      if (row >= rows_ || start + (run * four) > last_column()) continue;
      const PixelRun sums = source.sum(rows_of(row, stretch, parity), start + (run * four),
                                       place_of_row(destination_, corner_.y + row).y);
      for (int column = 0; column < four; ++column) line_at(line)[run + (column * layout_.runs)] = sums.colors[column];
    }
  }

  /// Adds a thread's share of one window to what it has for its pixel.
  __host__ __device__ __forceinline__ void sum_across(int start, int thread) const {
    const int row = (thread >> layout_.width_bits) & (layout_.height() - 1);
    if (row >= rows_) return;
    const Footprint columns = memory_.footprints[thread & (layout_.width() - 1)];
    const int last = least(columns.last, start + window() - 1);
    float4 sum = start == first_column() ? float4{} : memory_.shares[thread];
    CUGFX_ROLLED
    for (int x = (columns.first > start ? columns.first : start) + (thread >> pixel_bits()); x <= last;
         x += threads_in_a_tile >> pixel_bits()) {
      CUGFX_ROLLED
      for (int part = 0; part < layout_.parts; ++part)
        detail::accumulate(sum, line_at((part << layout_.height_bits) + row)[place_of_column(x - start)],
                           layout_.across.weight(columns, x));
    }
    memory_.shares[thread] = sum;
  }

  [[nodiscard]] __host__ __device__ __forceinline__ float4 join_shares(int first, int step, int end) const {
    float4 sum{};
    for (int share = first; share < end; share += step) detail::accumulate(sum, memory_.shares[share], 1);
    return sum;
  }

  [[nodiscard]] __host__ __device__ int pixel_bits() const { return layout_.width_bits + layout_.height_bits; }

  /// A line holds a window's sums for one row, or for one part of it. The first columns of all runs come first.
  [[nodiscard]] __host__ __device__ float4* line_at(int line) const {
    const int first = line * window();
    return &memory_.sums[first];
  }
  [[nodiscard]] __host__ __device__ int place_of_column(int column) const {
    return (column >> 2) + ((column & 3) * layout_.runs);
  }

  [[nodiscard]] __host__ __device__ __forceinline__ WeightedRows rows_of(int row, int stretch, int parity) const {
    const Footprint all = memory_.footprints[layout_.width() + row];
    if (layout_.parts == 1) return {layout_.down, all, all.first, all.last, 1};
    const int count = (((all.last - all.first) / layout_.parts) + 1) * layout_.row_step;
    const int start = all.first + (stretch * count);
    return {layout_.down, all, start + ((start ^ parity) & (layout_.row_step - 1)), least(start + count - 1, all.last),
            layout_.row_step};
  }

  const SurfaceView& destination_;
  const SummingLayout& layout_;
  SummingMemory& memory_;
  int2 corner_;
  int rows_;
};

}  // namespace cugfx::kernels
