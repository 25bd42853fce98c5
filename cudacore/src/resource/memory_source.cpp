#include <cugfx/detail/raw_buffer.hpp>
#include <cugfx/internal/local_storage.hpp>
#include <cugfx/internal/origin.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::detail {

std::shared_ptr<MemorySource> cuda_source(Memory memory) {
  return std::make_shared<MemorySource>(Device::current(), std::weak_ptr<RunnerState>(), memory);
}

std::string_view MemorySource::kind() const { return device_ ? "a plain CUDA allocation" : "host memory"; }

std::shared_ptr<Allocation> MemorySource::allocate(const Description& description, OptionalStream stream) {
  return std::make_shared<Allocation>(allocate_local(description, device_, memory_, stream));
}

void MemorySource::resize_image(Resource& image, Extent extent) {
  Resource resized(image.description().resized(extent), image.shared_source());
  image.take_memory_of(resized);
}

}  // namespace cugfx::detail
