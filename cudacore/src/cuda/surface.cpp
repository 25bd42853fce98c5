#include <cugfx/device.hpp>
#include <cugfx/surface.hpp>

#include "cuda/descriptors.hpp"

namespace cugfx {

Surface::Surface(Array array) : array_(std::move(array)) {
  const cudaResourceDesc resource = detail::resource_desc(array_);
  const DeviceScope scope(Device::current());
  check(cudaCreateSurfaceObject(surface_->put(), &resource), "create a surface; has it cudaArraySurfaceLoadStore?",
        array_.desc().name);
}

cudaResourceDesc Surface::resource_desc() const {
  cudaResourceDesc desc{};
  check(cudaGetSurfaceObjectResourceDesc(&desc, native()), "query its surface", array_.desc().name);
  return desc;
}

SurfaceView Surface::view() const {
  return {{detail::require_shape(detail::shape_of(array_.desc()), array_.desc().name), native()}};
}

}  // namespace cugfx
