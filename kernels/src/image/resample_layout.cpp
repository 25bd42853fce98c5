#include "image/resample_layout.hpp"

#include <bit>
#include <utility>

namespace cugfx::kernels {

namespace {

/// Tiles shrink until there are about as many as a large GPU runs at once.
constexpr std::size_t enough_tiles = 500;

int bits_to_cover(std::size_t length) { return std::bit_width(length - 1); }
std::size_t tiles_along(std::size_t length, int pixels) {
  return ((length - 1) / static_cast<std::size_t>(pixels)) + 1;
}

/// Gives the most runs that any tile needs. A window starts on a multiple of four, so some columns may be wasted.
int runs_for(const Tiling& tiling, Extent to) {
  const auto width = static_cast<int>(to.width);
  int most = 0;
  for (int left = 0; left < width; left += tiling.columns) {
    const int last = tiling.across.last_texel(std::min(left + tiling.columns, width) - 1);
    most = std::max(most, (last / 4) - (tiling.across.first_texel(left) / 4) + 1);
  }
  return most;
}

/// Chooses the height of the tiles, once their columns and runs are set.
void cover(Tiling& tiling, Extent to, const auto& is_too_tall) {
  const std::size_t rows = to.height * to.depth;
  tiling.by_runs = SmallDivisor(tiling.runs);
  tiling.tiles_in_a_row = static_cast<unsigned>(tiles_along(to.width, tiling.columns));
  for (tiling.height_bits = bits_to_cover(std::min<std::size_t>(rows, threads_in_a_tile));; --tiling.height_bits) {
    tiling.rows = tiling.height();
    tiling.tiles = static_cast<unsigned>(tiling.tiles_in_a_row * tiles_along(rows, tiling.rows));
    if (!is_too_tall() || tiling.rows == 1) return;
  }
}

bool can_sum_bytes(const ImageShape& from, const FilterAxis& down) {
  return (from.format == Format::rgba8_unorm || from.format == Format::bgra8_unorm) && from.flat() &&
         from.width % 4 == 0 && down.has_small_weights();
}

}  // namespace

SummingLayout::SummingLayout(const ImageShape& from, Extent to) : Tiling({from.width, from.height, from.depth}, to) {
  if (from.width == 0 || from.height == 0 || to.empty()) return;
  sums_bytes = can_sum_bytes(from, down);
  constexpr int fewest_rows_in_a_part = 4;
  const int most_parts = std::max(down.texels_under(1) / fewest_rows_in_a_part, 1);
  if (most_parts >= 8) row_step = 2;
  // The limit on runs leaves half the threads to sum a second part.
  constexpr int most_runs = threads_in_a_tile / 2;
  columns = static_cast<int>(std::min<std::size_t>(to.width, 32));
  while (columns > 1 && (across.texels_under(columns) + 2) / 4 >= most_runs) --columns;
  // The same number of tiles may do with fewer columns.
  columns = static_cast<int>(tiles_along(to.width, static_cast<int>(tiles_along(to.width, columns))));
  width_bits = bits_to_cover(static_cast<std::size_t>(columns));
  runs = std::min(runs_for(*this, to), most_runs);
  cover(*this, to,
        [this] { return std::max(width(), runs * row_step) * height() > threads_in_a_tile || tiles < enough_tiles; });
  parts = std::min(most_parts, threads_in_a_tile / (runs * height())) / row_step * row_step;
}

BandLayout::BandLayout(const ImageShape& from, Extent to, int processors)
    : Tiling({from.width, from.height, from.depth}, to) {
  // The rows of a band are numbered in a byte, and a pixel has two bands.
  constexpr int most_rows_under_a_pixel = 500;
  if (to.empty() || std::cmp_less(from.width, 4 * to.width) || std::cmp_less(from.height, 8 * to.height) ||
      !can_sum_bytes(from, down) || down.texels_under(1) > most_rows_under_a_pixel)
    return;
  // Neighbouring tiles read some texels twice, and one tile too many for a multiprocessor holds up the whole pass. So
  // this looks for the size that gives the busiest multiprocessor the fewest threads.
  const auto load = [processors](const BandLayout& layout) {
    return tiles_along(layout.tiles, processors) * static_cast<std::size_t>(layout.threads);
  };
  constexpr int longest_side = 24;
  BandLayout trial = *this;
  for (int tile_columns = 1; tile_columns <= longest_side && std::cmp_less_equal(tile_columns, to.width);
       ++tile_columns) {
    for (int tile_rows = 2; tile_rows <= longest_side && trial.try_tiles(tile_columns, tile_rows, to); ++tile_rows) {
      if (tiles == 0 || load(trial) < load(*this)) *this = trial;
    }
  }
  // With fewer threads than this, too few loads are in flight to keep the memory busy.
  if (tiles != 0 && std::cmp_less(std::size_t{tiles} * static_cast<unsigned>(threads), processors * threads_in_a_tile))
    tiles = 0;
  if (tiles == 0) return;
  constexpr int most_shares = 16;
  shares = std::min(threads / (columns * rows), most_shares);
  by_runs = SmallDivisor(runs);
  by_shares = SmallDivisor(shares);
  by_columns = SmallDivisor(columns);
}

bool BandLayout::try_tiles(int tile_columns, int tile_rows, Extent to) {
  constexpr int warp = 32;
  columns = tile_columns;
  rows = tile_rows;
  // A tile's first run may start up to three columns early.
  runs = (across.texels_under(columns) + 6) / 4;
  threads = ((runs * (rows + 1)) + warp - 1) / warp * warp;
  tiles_in_a_row = static_cast<unsigned>(tiles_along(to.width, columns));
  tiles = static_cast<unsigned>(tiles_in_a_row * tiles_along(to.height, rows));
  return threads <= most_band_threads && words() <= most_band_words;
}

BlendingLayout::BlendingLayout(Extent from, Extent to, Format compact) : Tiling(from, to) {
  const int most_texels = std::max(across.texels_under(1), down.texels_under(1));
  if (from.empty() || to.empty() || most_texels > 4) return;
  if (most_texels > 2) {
    taps = 4;
    kept = compact;
  }
  width_bits = std::min(bits_to_cover(to.width), taps == 2 ? 7 : 6);
  columns = width();
  // Twice an odd number spreads neighbouring threads over the banks of shared memory.
  runs = ((runs_for(*this, to) + 1) / 4 * 4) + 2;
  const FilterAxis tall(from.height * from.depth, to.height * to.depth);
  cover(*this, to, [&] {
    source_rows = tall.texels_under(height());
    return texel_words() > most_texel_words || (tiles < enough_tiles && width() * height() > threads_in_a_tile);
  });
}

}  // namespace cugfx::kernels
