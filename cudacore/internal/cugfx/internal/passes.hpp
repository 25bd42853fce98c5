#pragma once

// Launches with enough blocks for an extent, where each covers a tile.

#include <cugfx/detail/pass_data.hpp>

namespace cugfx::detail {

/// Throws if that takes more blocks than a launch has.
dim3 grid_over(Extent extent, Extent tile, std::string_view name = {});
/// Its grid follows the domain.
std::shared_ptr<PassData> make_covering_pass(std::string name, const Domain& domain, Launch shape, Extent tile);

}  // namespace cugfx::detail
