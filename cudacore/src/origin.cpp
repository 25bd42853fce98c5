#include "origin.hpp"

#include "engine.hpp"
#include "local_storage.hpp"
#include "resource.hpp"

namespace cugfx::detail {

std::shared_ptr<Origin> cuda_origin() { return std::make_shared<Origin>(Device::current(), std::weak_ptr<Engine>()); }

std::string_view Origin::kind() const { return device_ ? "a plain CUDA allocation" : "host memory"; }

std::shared_ptr<Allocation> Origin::allocate(const Description& description) {
  return std::make_shared<Allocation>(allocate_local(description, device_));
}

void Origin::resize_image(Resource& image, Extent extent) {
  Resource resized(image.description().resized(extent), image.shared_origin());
  image.take_memory_of(resized);
}

void Origin::work_directly(std::span<Resource* const> resources, Access access, const DirectWork& work) const {
  for (const Resource* resource : resources) resource->require_unmapped();
  const DeviceScope scope(device_);
  const std::shared_ptr<Engine> engine = maker();
  cudaStream_t stream = engine ? engine->stream() : cudaStreamLegacy;
  if (engine) {
    engine->with_resources(resources, access, [&] { work(home(), stream); });
  } else {
    work(home(), stream);
  }
  if (device_) check(cudaStreamSynchronize(stream), "finish a transfer", resources.front()->name());
}

}  // namespace cugfx::detail
