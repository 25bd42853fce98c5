#pragma once

#include <cugfx/error.hpp>
#include <cugfx/image.hpp>

namespace cugfx::testing {

/// One level of an image, with layers and faces as depth.
struct LevelSize {
  LevelSize(const Image& image, int level)
      : shape{static_cast<int>(image.level(level).extent().width),
              static_cast<int>(image.level(level).extent().height),
              image.level(level).slice_count(),
              image.format(),
              image.desc().kind,
              image.desc().layers != 0},
        bytes(detail::packed_bytes(shape).count()) {
    if (bytes == 0) throw Error(ErrorCode::out_of_range, image.name(), "that level has no texels");
  }

  void require(std::span<const std::byte> texels, const Image& image) const {
    if (texels.size() == bytes) return;
    throw Error(ErrorCode::invalid_argument, image.name(),
                "the level has " + std::to_string(bytes) + " bytes, not " + std::to_string(texels.size()));
  }

  ImageShape shape;
  std::size_t bytes;
};

}  // namespace cugfx::testing
