#pragma once

// How fills and copies cut linear memory into work, whatever its element size, pitch and alignment.
//
// A row is cut at the destination's 16-byte boundaries into words, and a thread takes four words of one row. A block's
// tile is shaped to waste the fewest threads on the rows at hand.

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/launch.hpp>

namespace cugfx::detail {

inline constexpr unsigned word_bytes = 16;
/// A sector is the unit in which the GPU's memory is read and written.
inline constexpr unsigned sector_bytes = 32;
inline constexpr unsigned words_per_thread = 4;
inline constexpr unsigned thread_bytes = words_per_thread * word_bytes;
inline constexpr unsigned tile_threads_log2 = 8;
inline constexpr unsigned tile_threads = 1U << tile_threads_log2;

/// One side of a fill or copy. Pitches count bytes.
struct Rows {
  std::byte* data;
  std::size_t pitch;
  std::size_t slice_pitch;

  [[nodiscard]] __host__ __device__ std::byte* row(std::size_t y, std::size_t z) const {
    return data + (y * pitch) + (z * slice_pitch);
  }
};

struct Tiling {
  Rows destination;
  Rows source;
  std::size_t row_bytes;
  std::size_t rows;
  std::size_t slices;
  /// This is the base-2 logarithm of the number of threads in each row of a tile.
  unsigned lanes_log2;
  unsigned tiles_across;
  unsigned tiles_down;

  [[nodiscard]] Launch launch() const;
};

/// Rows are lengthened into their padding where that makes whole sectors, which memory writes fastest.
/// Rows and slices that follow one another on both sides are joined. A fill passes its destination twice.
Tiling tile(const Region& destination, const Region& source);

/// Calls `piece(y, z, offset, length)` for pieces that cover the rows. Each starts at a multiple of `period`.
template <class Piece>
void for_each_piece_on_host(const Tiling& work, std::size_t period, const Piece& piece) {
  const std::size_t length = round_up(std::size_t{65536}, period);
  const std::size_t across = ceil_div(work.row_bytes, length);
  const std::size_t cost = std::min(length, work.row_bytes) / 64;
  parallel_for(across * work.rows * work.slices, cost + 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const std::size_t row = index / across;
      const std::size_t offset = index % across * length;
      piece(row % work.rows, row / work.rows, offset, std::min(length, work.row_bytes - offset));
    }
  });
}

void copy_rows_on_host(const Tiling& work);
/// The regions have equal extents and do not overlap.
void copy_on_host(const Region& destination, const Region& source);

}  // namespace cugfx::detail
