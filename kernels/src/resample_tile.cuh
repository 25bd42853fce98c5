#pragma once

// A block makes a tile of pixels, band by band. It sums the source's columns for each row of the band into shared
// memory, a window of them at a time, and then sums those across.

#include <algorithm>
#include <cfloat>

#include "column_sums.cuh"

namespace cugfx::kernels {

inline constexpr int lanes = 32;
inline constexpr int band_height = detail::threads_per_block / lanes;
inline constexpr int most_bands = 8;
/// A window is the number of columns that are summed at once. No tile is more pixels wide than this.
inline constexpr int window = lanes * four;

struct Job {
  SurfaceView destination;
  Columns columns;
  FilterAxis across;
  /// A tile is wider than one run of four pixels only if all its source columns fit in one window.
  int tile_width;
  int tile_height;
  /// This is true if each pixel is the plain mean of four texels.
  bool halves;

  /// Pixels past the edge are dropped.
  __host__ __device__ __forceinline__ void store(int3 at, const detail::PixelRun& run) const {
#ifdef __CUDA_ARCH__
    detail::store_run(destination, at, run);
#else
    const auto count = static_cast<std::size_t>(std::min(four, destination.width - at.x));
    detail::store_on_host(destination, at, {run.colors, count});
#endif
  }
};

/// What the threads of a block share. `row` counts from the tile's corner, and `start` is a window's first column.
class Tile {
 public:
  /// There is a footprint for each of the tile's columns, then one for each of its rows, and last one for its slice.
  static constexpr int footprint_count = window + (most_bands * band_height) + 1;

  __host__ __device__ __forceinline__ void find_footprint(const Job& job, int3 corner, int index) {
    const bool in_x = index < window;
    const bool in_z = index == footprint_count - 1;
    const auto choose = [&](auto x, auto y, auto z) {
      if (in_x) return x;
      return in_z ? z : y;
    };
    const int within = choose(index, index - window, 0);
    if (within >= choose(job.tile_width, job.tile_height, 1)) return;
    const int pixel = choose(corner.x, corner.y, corner.z) + within;
    const int size = choose(job.destination.width, job.destination.height, job.destination.depth);
    // Pixels past the edge repeat the last one.
    footprints_[index] = choose(job.across, job.columns.down, job.columns.deep)
                             .footprint(pixel < size ? pixel : size - 1, choose(1.0f, 1 / headroom, 1.0f));
  }

  [[nodiscard]] __host__ __device__ int first_column() const { return footprints_[0].first & -four; }
  [[nodiscard]] __host__ __device__ int last_column(const Job& job) const {
    return footprints_[job.tile_width - 1].last;
  }

  __host__ __device__ __forceinline__ void sum_down(const Job& job, int start, int lane, int row) {
    const int x = start + (lane * four);
    if (x > last_column(job)) return;
    const detail::PixelRun run = job.columns.sums(x, footprints_[window + row], footprints_[footprint_count - 1]);
    float4* sums = &line_of(row).sums[place_of(lane * four)];
    for (int column = 0; column < four; ++column) sums[column] = run.colors[column];
  }

  /// Adds one window's column sums to a run of four pixels, and stores the run after the last window.
  __host__ __device__ __forceinline__ void sum_across(const Job& job, int start, int lane, int row, int3 corner) {
    const int3 at{corner.x + (lane * four), corner.y + row, corner.z};
    if (lane * four >= job.tile_width || at.x >= job.destination.width) return;
    Line& line = line_of(row);
    detail::PixelRun means = start == first_column() ? detail::PixelRun{} : line.unfinished;
    for (int pixel = 0; pixel < four; ++pixel) {
      const Footprint columns = footprints_[(lane * four) + pixel];
      const int last = columns.last < start + window ? columns.last : start + window - 1;
      CUGFX_ROLLED
      for (int x = columns.first > start ? columns.first : start; x <= last; ++x)
        detail::accumulate(means.colors[pixel], line.sums[place_of(x - start)], job.across.weight(columns, x));
    }
    if (start + window <= last_column(job)) {
      line.unfinished = means;
      return;
    }
    for (float4& c : means.colors) c = {at_full_size(c.x), at_full_size(c.y), at_full_size(c.z), at_full_size(c.w)};
    job.store(at, means);
  }

 private:
  /// Sums are kept at half their size, so that rounding cannot carry a finite one to infinity.
  static constexpr float headroom = 2;

  /// The gaps in and between lines spread neighbouring threads over the banks of shared memory.
  struct Line {
    float4 sums[window + (window / 8)];
    detail::PixelRun unfinished;
  };

  __host__ __device__ static int place_of(int column) { return column + (column >> 3); }
  __host__ __device__ Line& line_of(int row) { return lines_[row & (band_height - 1)]; }

  __host__ __device__ static float at_full_size(float sum) {
#ifdef __CUDA_ARCH__
    return __fmul_rz(sum, headroom);
#else
    return std::isfinite(sum) ? std::clamp(sum * headroom, -FLT_MAX, FLT_MAX) : sum;
#endif
  }

  Footprint footprints_[footprint_count];
  Line lines_[band_height];
};

}  // namespace cugfx::kernels
