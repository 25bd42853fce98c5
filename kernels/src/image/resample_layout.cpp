#include "image/resample_layout.hpp"

#include <bit>

namespace cugfx::kernels {

namespace {

/// Tiles shrink until there are about as many as a large GPU runs at once.
constexpr std::size_t enough_tiles = 500;

int bits_to_cover(std::size_t length) { return std::bit_width(length - 1); }
std::size_t tiles_along(std::size_t length, int bits) { return ((length - 1) >> bits) + 1; }

/// Gives the most runs that any tile needs. A window starts on a multiple of four, so some columns may be wasted.
int runs_for(const Tiling& tiling, Extent to) {
  const auto width = static_cast<int>(to.width);
  int most = 0;
  for (int left = 0; left < width; left += tiling.width()) {
    const int last = tiling.across.last_texel(std::min(left + tiling.width(), width) - 1);
    most = std::max(most, (last / 4) - (tiling.across.first_texel(left) / 4) + 1);
  }
  return most;
}

/// Chooses the height of the tiles, once their width and runs are set.
void cover(Tiling& tiling, Extent to, const auto& is_too_tall) {
  const std::size_t rows = to.height * to.depth;
  tiling.by_runs = SmallDivisor(tiling.runs);
  tiling.tiles_in_a_row = static_cast<unsigned>(tiles_along(to.width, tiling.width_bits));
  for (tiling.height_bits = bits_to_cover(std::min<std::size_t>(rows, threads_in_a_tile));; --tiling.height_bits) {
    tiling.tiles = static_cast<unsigned>(tiling.tiles_in_a_row * tiles_along(rows, tiling.height_bits));
    if (!is_too_tall() || tiling.height_bits == 0) return;
  }
}

}  // namespace

SummingLayout::SummingLayout(Extent from, Extent to) : Tiling(from, to) {
  if (from.empty() || to.empty()) return;
  constexpr int fewest_rows_in_a_part = 4;
  const int most_parts = std::max(down.texels_under(1) / fewest_rows_in_a_part, 1);
  if (most_parts >= 8) row_step = 2;
  // The limit on runs leaves half the threads to sum a second part.
  constexpr int most_runs = threads_in_a_tile / 2;
  width_bits = std::min(bits_to_cover(to.width), 5);
  while (width_bits > 0 && runs_for(*this, to) > most_runs) --width_bits;
  runs = std::min(runs_for(*this, to), most_runs);
  cover(*this, to,
        [this] { return std::max(width(), runs * row_step) * height() > threads_in_a_tile || tiles < enough_tiles; });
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
  // Twice an odd number spreads neighbouring threads over the banks of shared memory.
  runs = ((runs_for(*this, to) + 1) / 4 * 4) + 2;
  const FilterAxis tall(from.height * from.depth, to.height * to.depth);
  cover(*this, to, [&] {
    source_rows = tall.texels_under(height());
    return texel_words() > most_texel_words || (tiles < enough_tiles && width() * height() > threads_in_a_tile);
  });
}

}  // namespace cugfx::kernels
