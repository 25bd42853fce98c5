#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include <cugfx/image.hpp>

namespace cugfx::testing {

/// The longest side that a PNG may have, when it is read or written.
inline constexpr std::size_t max_png_side = 16384;

/// Owns a picture in host memory. Its rows are tightly packed, starting with row 0, and its slices follow one another.
struct Pixels {
  Extent extent{};
  Format format = Format::rgba8_unorm;
  std::vector<std::byte> bytes{};

  /// Returns a texel's numbers as they are stored, so sRGB stays encoded. A format with one channel reads as grey.
  [[nodiscard]] float4 at(Offset position) const;
};

/// Reads a PNG file of any kind, and returns it as `rgba16_unorm`.
Pixels load_png(const std::filesystem::path& path);
/// Writes a PNG file with 8 bits for each channel. Values are clamped, and slices are placed one below the other. An
/// existing file is replaced only once the new one is complete.
void save_png(const Pixels& pixels, const std::filesystem::path& path);

}  // namespace cugfx::testing
