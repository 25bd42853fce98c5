#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include <cugfx/image.hpp>

namespace cugfx::testing {

/// The longest side of a PNG that is read or written.
inline constexpr std::size_t max_png_side = 16384;

/// A picture in host memory: tightly packed rows, the first row first. Slices follow one another.
struct Pixels {
  Extent extent{};
  Format format = Format::rgba8_unorm;
  std::vector<std::byte> bytes{};

  /// The numbers as they are stored, so with sRGB still encoded. One channel reads as grey.
  [[nodiscard]] float4 at(Offset position) const;
};

/// Any PNG, as `rgba16_unorm`.
Pixels load_png(const std::filesystem::path& path);
/// With 8 bits a channel, clamped, and slices one below the other. An earlier file is replaced only by a whole new one.
void save_png(const Pixels& pixels, const std::filesystem::path& path);

}  // namespace cugfx::testing
