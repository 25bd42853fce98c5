#include "scene.hpp"

namespace cugfx::demo {

Sharing Stage::shared_as(Access access) const {
  Sharing flags = sharing;
  flags.access = access;
  return flags;
}

Ring<Image> Stage::make_pictures() const {
  return {ring_depth, [this] {
            return renderer.create_image({.extent = extent, .format = Format::rgba8_srgb, .name = "picture"},
                                         shared_as(Access::write_discard));
          }};
}

}  // namespace cugfx::demo
