#include "local_storage.hpp"

#include <cstdlib>

#include <cugfx/stream.hpp>

#include "array_storage.hpp"
#include "descriptors.hpp"
#include "image_passes.hpp"

namespace cugfx::detail {

namespace {

class HostStorage final : public Storage {
 public:
  explicit HostStorage(const Description& description)
      // calloc leaves untouched pages unmapped.
      : block_(std::calloc(description.size_bytes() + alignment, 1), std::free) {
    if (!block_) {
      fail(ErrorCode::out_of_memory, description.name, "cannot allocate ", description.size_bytes(), " bytes");
    }
  }

  std::byte* address(Space /*space*/) override {
    return static_cast<std::byte*>(block_.get()) + (-bits_as<std::size_t>(block_.get()) % alignment);
  }
  cudaSurfaceObject_t surface(Space space) override { return bits_as<cudaSurfaceObject_t>(address(space)); }
  cudaTextureObject_t texture(Space space, const Sampler& /*sampler*/) override { return surface(space); }

 private:
  static constexpr std::size_t alignment = 256;
  std::unique_ptr<void, void (*)(void*)> block_;
};

/// Any stream may still be using memory that is dropped.
void wait_for(Device device) {
  const DeviceScope scope(device);
  ignore(cudaDeviceSynchronize());
}

class DeviceBuffer final : public Storage {
 public:
  DeviceBuffer(const Description& description, Device device, cudaStream_t stream) : device_(device) {
    const std::size_t bytes = whole_words(description.size_bytes());
    check(cudaMalloc(memory_.put(), bytes), text("allocate ", bytes, " bytes"), description.name);
    check(cudaMemsetAsync(memory_.get(), 0, bytes, stream), "clear new memory", description.name);
  }
  ~DeviceBuffer() override { wait_for(device_); }

  std::byte* address(Space /*space*/) override { return static_cast<std::byte*>(memory_.get()); }

 private:
  Device device_;
  CudaOwner<void*, cudaFree> memory_;
};

class DeviceImage final : public ArrayStorage {
 public:
  DeviceImage(const Description& description, Device device, cudaStream_t stream)
      : ArrayStorage(allocate(description)), device_(device) {
    clear_surface(
        image_view<SurfaceView>(ArrayStorage::surface(Space::cuda), description.extent, description.texel_format()),
        stream);
  }
  ~DeviceImage() override { wait_for(device_); }

 private:
  static Array allocate(const Description& description) try {
    return {description.extent, description.texel_format(), description.cuda_array_flags() | cudaArraySurfaceLoadStore};
  } catch (const Error& error) {
    throw Error(error.code(), description.name, error.what());
  }

  Device device_;
};

}  // namespace

void require_cuda_image_limits(const Description& description, Device device) {
  const auto require = [&](cudaDeviceAttr width_limit, cudaDeviceAttr height_limit) {
    int width = 0;
    int height = 0;
    check(cudaDeviceGetAttribute(&width, width_limit, device.ordinal()), "query the device's limits");
    check(cudaDeviceGetAttribute(&height, height_limit, device.ordinal()), "query the device's limits");
    description.require_sides({width, height}, "the CUDA device");
  };
  require(cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight);
  if (description.gather) require(cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight);
}

std::unique_ptr<Storage> allocate_local(const Description& description, std::optional<Device> device) {
  if (!device) return std::make_unique<HostStorage>(description);
  const DeviceScope scope(device);
  // A stream of its own, so that clearing waits for nothing else.
  const Stream stream(cudaStreamNonBlocking);
  std::unique_ptr<Storage> storage;
  if (description.format) {
    require_cuda_image_limits(description, *device);
    storage = std::make_unique<DeviceImage>(description, *device, stream);
  } else {
    storage = std::make_unique<DeviceBuffer>(description, *device, stream);
  }
  stream.synchronize();
  return storage;
}

}  // namespace cugfx::detail
