#pragma once

// Divides the work of resampling into tiles, one for each block of threads. The rows of all slices count as those of
// one tall image, so that thin slices share a tile.

#include <cugfx/shape.hpp>

#include "base/small_divisor.hpp"
#include "image/filter_axis.hpp"

namespace cugfx::kernels {

inline constexpr int threads_in_a_tile = 256;

/// What all kinds of tile have in common. If either extent is empty, there are no tiles.
struct Tiling {
  /// Both extents have the same depth.
  Tiling(Extent from, Extent to) : across(from.width, to.width), down(from.height, to.height) {}

  [[nodiscard]] __host__ __device__ int width() const { return 1 << width_bits; }
  [[nodiscard]] __host__ __device__ int height() const { return 1 << height_bits; }
  /// Gives the first column and row of a tile.
  [[nodiscard]] __host__ __device__ int2 corner(unsigned tile) const {
    return {static_cast<int>(tile % tiles_in_a_row) * columns, static_cast<int>(tile / tiles_in_a_row) * rows};
  }
  /// In a line of sums, the first columns of all runs come first.
  [[nodiscard]] __host__ __device__ int place_of_column(int column) const {
    return (column >> 2) + ((column & 3) * runs);
  }

  FilterAxis across;
  FilterAxis down;
  /// A tile makes `columns` by `rows` pixels. Unless it is read in bands, it has places for a power of two on each
  /// axis.
  int width_bits = 0;
  int height_bits = 0;
  int columns = 1;
  int rows = 1;
  unsigned tiles_in_a_row = 0;
  unsigned tiles = 0;
  /// A tile works on this many runs of four source columns at once, which is called a window.
  int runs = 0;
  SmallDivisor by_runs;
};

/// A `SummingTile` holds at most this many words of 16 bytes: two runs of sums for each thread, a share for each, and
/// the footprints.
inline constexpr int most_summing_words = 11 * threads_in_a_tile;

/// The layout for any ratio of sizes. A tile has no more pixels than threads, and needs several windows only if it is
/// one pixel wide.
struct SummingLayout : Tiling {
  SummingLayout(const ImageShape& from, Extent to);

  [[nodiscard]] int words() const { return threads_in_a_tile + width() + height() + (parts * rows * 4 * runs); }

  /// This is set for a flat image of four bytes a texel, whose sums can be made in whole numbers.
  bool sums_bytes = false;
  /// The source rows under one pixel are split into this many parts, so that each thread has some to sum.
  int parts = 1;
  /// This is 2 if parts come in pairs, with the even and the odd rows of one stretch. Each 32 bytes of an image's
  /// memory hold parts of two rows, and are read half as fast again by neighbouring threads together.
  int row_step = 1;
};

/// A `BandTile` has at most this many threads, and words of 16 bytes.
inline constexpr int most_band_threads = 2 * threads_in_a_tile;
inline constexpr int most_band_words = 3072;

/// The layout for a flat image of four bytes a texel that shrinks to at most a quarter of its width and an eighth of
/// its height. A thread sums one run in one band, and a tile has one more band than it has rows.
struct BandLayout : Tiling {
  /// There are no tiles for any other image, or if they would be too few to fill a GPU with this many multiprocessors.
  BandLayout(const ImageShape& from, Extent to, int processors);

  [[nodiscard]] int words() const { return threads + columns + rows + (2 * rows * 4 * runs); }

  int threads = 0;
  /// This many threads share the source columns of one pixel.
  int shares = 1;
  SmallDivisor by_shares;
  SmallDivisor by_columns;

 private:
  /// Takes tiles of this size, and tells whether they fit a block.
  bool try_tiles(int tile_columns, int tile_rows, Extent to);
};

/// A `BlendingTile` holds this many words of 16 bytes with source texels, and needs two more for each of its rows.
inline constexpr int most_texel_words = 2448;
inline constexpr int most_blending_words = most_texel_words + (2 * threads_in_a_tile);

/// The layout for a pixel that takes at most four texels on each axis, which is faster. It covers all enlarging, and
/// reducing down to half the size.
struct BlendingLayout : Tiling {
  /// There are no tiles if a pixel takes more texels. `compact` is the source's format, if a tile can keep that.
  BlendingLayout(Extent from, Extent to, Format compact);

  [[nodiscard]] __host__ __device__ int texel_words() const {
    return runs * source_rows * static_cast<int>(texel_size(kept) / 4);
  }
  [[nodiscard]] int words() const { return texel_words() + (2 * height()); }

  /// A tile keeps source texels in this format. When enlarging it has few, and uses each often, so it keeps floats.
  Format kept = Format::rgba32_float;
  /// A pixel takes at most this many texels on each axis, which is 2 or 4.
  int taps = 2;
  int source_rows = 0;
};

}  // namespace cugfx::kernels
