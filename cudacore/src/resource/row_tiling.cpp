#include "resource/row_tiling.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include <cugfx/internal/description.hpp>
#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

namespace {

Rows rows_of(const Region& region) {
  return {region.data, region.pitch * region.element_size, region.slice_pitch * region.element_size};
}

/// Gives a row's length in bytes, extended to the end of its last sector if only padding lies there.
std::size_t padded_row_bytes(const Region& region) {
  const std::size_t bytes = region.extent.width * region.element_size;
  if (!region.ends_rows) return bytes;
  return bytes + (-(std::bit_cast<std::size_t>(region.data) + bytes) % sector_bytes);
}

void join_adjacent(Tiling& work) {
  const auto on_both_sides = [&](auto holds) { return holds(work.destination) && holds(work.source); };
  if (work.rows == 1) {
    std::swap(work.rows, work.slices);
    for (Rows* side : {&work.destination, &work.source}) side->pitch = side->slice_pitch;
  }
  if (on_both_sides([&](const Rows& side) { return side.slice_pitch == side.pitch * work.rows; })) {
    work.rows *= std::exchange(work.slices, 1);
  }
  if (on_both_sides([&](const Rows& side) { return side.pitch == work.row_bytes; })) {
    work.row_bytes *= std::exchange(work.rows, 1);
  }
}

/// A row should have enough threads to cover a cache line at a time, and to take its unaligned bytes if it has any.
unsigned fewest_lanes_log2(const Tiling& work) {
  const Rows& rows = work.destination;
  const std::size_t edges = std::bit_cast<std::size_t>(rows.data) | rows.pitch | work.row_bytes;
  const unsigned most = edges % word_bytes == 0 ? 3 : 5;
  return std::clamp(static_cast<unsigned>(std::bit_width(work.row_bytes / 8)), 2U, most);
}

}  // namespace

Launch Tiling::launch() const {
  return {.grid = {static_cast<unsigned>(std::size_t{tiles_across} * tiles_down * slices)}, .block = {tile_threads}};
}

Tiling tile(const Region& destination, const Region& source) {
  const Extent& extent = destination.extent;
  if (extent.empty()) return {};
  Tiling work{rows_of(destination), rows_of(source), std::min(padded_row_bytes(destination), padded_row_bytes(source)),
              extent.height, extent.depth};
  join_adjacent(work);

  const std::size_t threads = ceil_div(work.row_bytes, thread_bytes);
  const auto across = [&](unsigned log2) { return ceil_div(threads, std::size_t{1} << log2); };
  const auto down = [&](unsigned log2) { return ceil_div(work.rows, tile_threads >> log2); };
  const unsigned narrowest = fewest_lanes_log2(work);
  unsigned best = tile_threads_log2;
  for (unsigned log2 = tile_threads_log2; log2-- > narrowest;) {
    if (across(log2) * down(log2) < across(best) * down(best)) best = log2;
  }
  if (std::cmp_greater(across(best) * down(best) * work.slices, std::numeric_limits<int>::max())) {
    fail(ErrorCode::too_large, {}, extent, " is more than one fill or copy can cover");
  }
  work.lanes_log2 = best;
  work.tiles_across = static_cast<unsigned>(across(best));
  work.tiles_down = static_cast<unsigned>(down(best));
  return work;
}

void copy_rows_on_host(const Tiling& work) {
  for_each_piece_on_host(work, 1, [&](std::size_t y, std::size_t z, std::size_t offset, std::size_t length) {
    std::memcpy(work.destination.row(y, z) + offset, work.source.row(y, z) + offset, length);
  });
}

void copy_on_host(const Region& destination, const Region& source) { copy_rows_on_host(tile(destination, source)); }

}  // namespace cugfx::detail
