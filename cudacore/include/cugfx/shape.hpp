#pragma once

#include <algorithm>
#include <bit>

#include <cugfx/extent.hpp>
#include <cugfx/format.hpp>

namespace cugfx {

/// The shape of an image or array: 1D, 2D, 3D or a cube. A cube's extent is that of one square face.
enum class ArrayKind : std::uint8_t { line, plane, volume, cube };

inline constexpr int faces_of_a_cube = 6;

/// The size and format of an image, which its surface and texture views have in common. Layers and cube faces count as
/// slices in `depth`, with six faces to a layer.
struct ImageShape {
  int width = 0;
  int height = 0;
  int depth = 1;
  Format format{};
  ArrayKind kind = ArrayKind::plane;
  bool layered = false;

  /// Returns whether the image is 2D and has no layers.
  [[nodiscard]] __host__ __device__ constexpr bool flat() const { return kind == ArrayKind::plane && !layered; }
};

namespace detail {

__host__ __device__ constexpr ImageShape at_level(ImageShape shape, int level) {
  const auto halved = [level](int side) { return side >> level > 1 ? side >> level : 1; };
  shape.width = halved(shape.width);
  shape.height = halved(shape.height);
  if (shape.kind == ArrayKind::volume) shape.depth = halved(shape.depth);
  return shape;
}

/// Returns the number of levels in a mip chain that ends in one texel.
constexpr int full_chain_length(Extent extent) {
  // NOLINTNEXTLINE(readability-redundant-casting): before GCC 13, this gives an unsigned type.
  return static_cast<int>(std::bit_width(std::max({extent.width, extent.height, extent.depth})));
}

/// Returns the bytes in a tightly packed row, the number of rows and the number of slices. A compressed format has rows
/// of blocks.
constexpr Extent packed_bytes(const ImageShape& shape) {
  const int side = format_info(shape.format).block_side();
  return {static_cast<std::size_t>((shape.width + side - 1) / side) * texel_size(shape.format),
          (shape.height + side - 1) / side, shape.depth};
}

/// Returns the byte offset of a level when all levels lie one after another in linear memory.
constexpr std::size_t level_offset(const ImageShape& base, int level) {
  std::size_t offset = 0;
  for (int before = 0; before < level; ++before)
    offset += (packed_bytes(at_level(base, before)).count() + 15) / 16 * 16;
  return offset;
}

/// Calls `action(view)` and returns true if the image is flat and has a common format. The action is compiled
/// separately for each such format, so its loops need not test the format. For any other image it only returns false.
template <class ImageView, class Action>
__host__ __device__ __forceinline__ bool with_common_format(ImageView view, const Action& action) {
  if (!view.flat()) return false;
  view.kind = ArrayKind::plane;
  view.layered = false;
  switch (view.format) {
#define CUGFX_CASE(name)        \
  case Format::name:            \
    view.format = Format::name; \
    action(view);               \
    return true;
    CUGFX_CASE(rgba8_unorm)
    CUGFX_CASE(rgba8_srgb)
    CUGFX_CASE(bgra8_unorm)
    CUGFX_CASE(rgba16_float)
    CUGFX_CASE(rgba32_float)
    CUGFX_CASE(r32_float)
#undef CUGFX_CASE
    default:
      return false;
  }
}

}  // namespace detail
}  // namespace cugfx
