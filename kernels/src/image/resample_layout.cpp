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

/// Chooses the height of the tiles, once their columns and runs are set. `spare_rows` of its places make no pixels.
void cover(Tiling& tiling, Extent to, int spare_rows, const auto& is_too_tall) {
  const std::size_t rows = to.height * to.depth;
  tiling.by_runs = SmallDivisor(tiling.runs);
  tiling.tiles_in_a_row = static_cast<unsigned>(tiles_along(to.width, tiling.columns));
  tiling.height_bits =
      bits_to_cover(std::min<std::size_t>(rows + static_cast<std::size_t>(spare_rows), threads_in_a_tile));
  for (;; --tiling.height_bits) {
    tiling.rows = tiling.height() - spare_rows;
    tiling.tiles = static_cast<unsigned>(tiling.tiles_in_a_row * tiles_along(rows, tiling.rows));
    if (!is_too_tall() || tiling.rows == 1) return;
  }
}

}  // namespace

SummingLayout::SummingLayout(const ImageShape& from, Extent to) : Tiling({from.width, from.height, from.depth}, to) {
  if (from.width == 0 || from.height == 0 || to.empty()) return;
  sums_bytes = (from.format == Format::rgba8_unorm || from.format == Format::bgra8_unorm) && from.flat() &&
               from.width % 4 == 0 && down.has_small_weights();
  // Bands give twice as many sums to join. That pays only if they are tall, and tiles of several still fill the GPU.
  in_bands = sums_bytes && std::cmp_greater_equal(from.height, 8 * to.height);
  divide(to);
  if (!in_bands || rows > 1) return;
  in_bands = false;
  divide(to);
}

void SummingLayout::divide(Extent to) {
  constexpr int fewest_rows_in_a_part = 4;
  const int most_parts = std::max(down.texels_under(1) / (in_bands ? 2 : 1) / fewest_rows_in_a_part, 1);
  row_step = !in_bands && most_parts >= 8 ? 2 : 1;
  // The limit on runs leaves threads for four bands, or else for a second part.
  const int most_runs = threads_in_a_tile / (in_bands ? 4 : 2);
  columns = static_cast<int>(std::min<std::size_t>(to.width, 32));
  while (columns > 1 && (across.texels_under(columns) + 2) / 4 >= most_runs) --columns;
  // The same number of tiles may do with fewer columns.
  columns = static_cast<int>(tiles_along(to.width, static_cast<int>(tiles_along(to.width, columns))));
  width_bits = bits_to_cover(static_cast<std::size_t>(columns));
  runs = std::min(runs_for(*this, to), most_runs);
  cover(*this, to, in_bands ? 1 : 0, [this] {
    return std::max(width(), runs * row_step) * height() > threads_in_a_tile ||
           tiles < (in_bands ? enough_tiles * 3 / 4 : enough_tiles);
  });
  parts = std::min(most_parts, threads_in_a_tile / (runs * height())) / row_step * row_step;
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
  cover(*this, to, 0, [&] {
    source_rows = tall.texels_under(height());
    return texel_words() > most_texel_words || (tiles < enough_tiles && width() * height() > threads_in_a_tile);
  });
}

}  // namespace cugfx::kernels
