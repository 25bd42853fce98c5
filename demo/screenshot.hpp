#pragma once

#include <filesystem>
#include <vector>

#include <cugfx/extent.hpp>

namespace cugfx::demo {

/// RGBA8, with the top row first.
struct Screenshot {
  Extent extent;
  std::vector<std::byte> texels;
};

/// Throws unless a PNG could be written there. It touches no file.
void require_png_path(const std::filesystem::path& path);
/// An earlier file of that name is replaced only by a whole new one.
void save_png(const Screenshot& screenshot, const std::filesystem::path& path);

}  // namespace cugfx::demo
