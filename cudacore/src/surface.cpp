#include <cugfx/surface.hpp>

#include "descriptors.hpp"

namespace cugfx {

Surface::Surface(Array array) : array_(std::move(array)) {
  const cudaResourceDesc resource = detail::resource_desc(array_);
  check(cudaCreateSurfaceObject(surface_.put(), &resource), "create a surface");
}

SurfaceView Surface::view() const {
  return detail::image_view<SurfaceView>(native(), array_.extent(), array_.format());
}

}  // namespace cugfx
