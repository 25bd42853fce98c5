#pragma once

#include <span>
#include <vector>

#include <cugfx/extent.hpp>

namespace cugfx::detail {

/// Places pictures in a grid, in order, with as many columns as show them largest. Each keeps its aspect ratio, and has
/// `caption` free rows above it. Boxes count from the top left, and are empty if there is no room.
std::vector<Box> tile(Extent window, std::span<const Extent> pictures, std::size_t caption);

}  // namespace cugfx::detail
