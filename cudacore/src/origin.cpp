#include "origin.hpp"

#include <cugfx/detail/raw_buffer.hpp>

#include "local_storage.hpp"
#include "resource.hpp"

namespace cugfx::detail {

std::shared_ptr<Origin> cuda_origin(Memory memory) {
  return std::make_shared<Origin>(Device::current(), std::weak_ptr<Engine>(), memory);
}

std::string_view Origin::kind() const { return device_ ? "a plain CUDA allocation" : "host memory"; }

std::shared_ptr<Allocation> Origin::allocate(const Description& description, OptionalStream stream) {
  return std::make_shared<Allocation>(allocate_local(description, device_, memory_, stream));
}

void Origin::resize_image(Resource& image, Extent extent) {
  Resource resized(image.description().resized(extent), image.shared_origin());
  image.take_memory_of(resized);
}

}  // namespace cugfx::detail
