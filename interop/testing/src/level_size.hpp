#pragma once

#include <cugfx/internal/fail.hpp>
#include <cugfx/testing/pixels.hpp>

namespace cugfx::testing {

/// The size of the one level that an image handle stands for. Its depth counts layers and faces too.
struct LevelSize {
  explicit LevelSize(const Image& image)
      : level(image.part().level.value_or(0)),
        shape{static_cast<int>(image.extent().width),
              static_cast<int>(image.extent().height),
              image.slice_count(),
              image.format(),
              image.desc().kind,
              image.desc().layers != 0},
        bytes(detail::packed_bytes(shape).count()) {
    if (bytes == 0 || image.part().slice)
      detail::fail(ErrorCode::invalid_argument, image.name(), "give a whole level that has texels");
  }

  [[nodiscard]] Pixels make_pixels() const {
    return {{shape.width, shape.height, shape.depth}, shape.format, std::vector<std::byte>(bytes)};
  }

  void require(std::span<const std::byte> texels, const Image& image) const {
    if (texels.size() != bytes)
      detail::fail(ErrorCode::invalid_argument, image.name(), "the level has ", bytes, " bytes, not ", texels.size());
  }

  int level;
  ImageShape shape;
  std::size_t bytes;
};

}  // namespace cugfx::testing
