#include <unistd.h>

#include <bit>
#include <cstdlib>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/storage.hpp>
#include <cugfx/internal/teardown.hpp>
#include <cugfx/stream.hpp>

#include "cuda/cuda_context.hpp"

namespace cugfx::detail {

namespace {

class HostStorage final : public Storage {
 public:
  explicit HostStorage(const Description& description)
      // calloc leaves untouched pages unmapped.
      : block_(std::calloc(description.size_bytes() + alignment, 1), std::free),
        shape_(description.format ? description.shape() : ImageShape{}) {
    if (!block_) {
      fail(ErrorCode::out_of_memory, description.name, "cannot allocate ", description.size_bytes(), " bytes");
    }
  }

  std::byte* address(Space /*space*/) override {
    return static_cast<std::byte*>(block_.get()) + (-std::bit_cast<std::size_t>(block_.get()) % alignment);
  }
  cudaSurfaceObject_t surface(Space space, int level) override {
    return std::bit_cast<cudaSurfaceObject_t>(address(space) + level_offset(shape_, level));
  }
  cudaTextureObject_t texture(Space space, const Sampler& /*sampler*/, std::optional<int> level) override {
    return surface(space, level.value_or(0));
  }

 private:
  static constexpr std::size_t alignment = 256;
  std::unique_ptr<void, void (*)(void*)> block_;
  ImageShape shape_;
};

class CudaBuffer final : public Storage {
 public:
  CudaBuffer(const Description& description, Device device, Memory memory, OptionalStream stream)
      : device_(device), memory_(memory), bytes_(whole_words(description.size_bytes())) {
    if (memory == Memory::unified && device.attribute(cudaDevAttrManagedMemory) == 0)
      fail(ErrorCode::unreachable_memory, description.name,
           "this device has no unified memory; use device or pinned memory");
    cudaError_t status = allocate(stream);
    if (status == cudaErrorMemoryAllocation && release_unfreed(device)) {
      ignore(status);
      status = allocate(stream);
    }
    if (status != cudaSuccess) check(status, text("allocate ", bytes_, " bytes"), description.name);
  }

  ~CudaBuffer() override {
    if (pointer_ == nullptr) return;
    finish_before_clean_up(device_);
    (memory_ == Memory::pinned ? destroy<cudaFreeHost, void*> : destroy<cudaFree, void*>)(pointer_,
                                                                                          primary_context(device_));
  }

  std::byte* address(Space /*space*/) override { return static_cast<std::byte*>(pointer_); }

  void free_on(cudaStream_t stream, bool address_taken) override {
    if (memory_ != Memory::device) return;
    if (address_taken || !has_pool()) {
      free_after_next_finish(device_, std::exchange(pointer_, nullptr), bytes_);
      return;
    }
    const cudaError_t status = cudaFreeAsync(pointer_, stream);
    if (status == cudaSuccess) pointer_ = nullptr;
    ignore(status);
  }

 private:
  [[nodiscard]] bool has_pool() const { return device_.attribute(cudaDevAttrMemoryPoolsSupported) != 0; }

  cudaError_t allocate(OptionalStream stream) {
    const std::size_t bytes = bytes_;
    if (memory_ == Memory::device)
      return stream && has_pool() ? cudaMallocAsync(&pointer_, bytes, *stream) : cudaMalloc(&pointer_, bytes);
    // An impossible size is refused here, because the system would promise any amount and then kill the process when
    // the memory is touched.
    const auto installed =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    if (memory_ == Memory::pinned)
      return bytes > installed ? cudaErrorMemoryAllocation : cudaMallocHost(&pointer_, bytes);
    const bool fits = bytes <= installed || bytes - installed <= device_.properties().totalGlobalMem;
    return fits ? cudaMallocManaged(&pointer_, bytes) : cudaErrorMemoryAllocation;
  }

  Device device_;
  Memory memory_;
  std::size_t bytes_;
  void* pointer_ = nullptr;
};

class CudaImage final : public ArrayStorage {
 public:
  CudaImage(const Description& description, Device device)
      : ArrayStorage(MipmappedArray(description.array_desc(), description.level_count()), description.level_count()),
        device_(device) {
    // The clearing gets a stream of its own, so that it need not wait for other work.
    const Stream stream(cudaStreamNonBlocking);
    clear_storage(*this, description, stream);
    stream.synchronize();
  }
  ~CudaImage() override { finish_before_clean_up(device_); }

 private:
  Device device_;
};

}  // namespace

void require_cuda_image_limits(const Description& description, std::optional<Device> device) {
  if (!device || !description.format) return;
  const auto most = [cuda = *device](cudaDeviceAttr limit) { return cuda.attribute(limit); };
  const auto require = [&](Extent longest) { description.require_sides(longest, "the CUDA device"); };
  const bool layered = description.layers != 0;
  if (description.kind == ArrayKind::volume) {
    require(
        {most(cudaDevAttrMaxSurface3DWidth), most(cudaDevAttrMaxSurface3DHeight), most(cudaDevAttrMaxSurface3DDepth)});
  } else if (description.kind == ArrayKind::cube) {
    const int side = most(layered ? cudaDevAttrMaxSurfaceCubemapLayeredWidth : cudaDevAttrMaxSurfaceCubemapWidth);
    require({side, side, most(cudaDevAttrMaxSurfaceCubemapLayeredLayers)});
  } else if (description.kind == ArrayKind::line) {
    require({most(layered ? cudaDevAttrMaxSurface1DLayeredWidth : cudaDevAttrMaxSurface1DWidth), 1,
             most(cudaDevAttrMaxSurface1DLayeredLayers)});
  } else if (layered) {
    require({most(cudaDevAttrMaxSurface2DLayeredWidth), most(cudaDevAttrMaxSurface2DLayeredHeight),
             most(cudaDevAttrMaxSurface2DLayeredLayers)});
  } else {
    require({most(cudaDevAttrMaxSurface2DWidth), most(cudaDevAttrMaxSurface2DHeight)});
    if (description.gather)
      require({most(cudaDevAttrMaxTexture2DGatherWidth), most(cudaDevAttrMaxTexture2DGatherHeight)});
  }
}

std::unique_ptr<Storage> allocate_local(const Description& description, std::optional<Device> device, Memory memory,
                                        OptionalStream stream) {
  if (!device) return std::make_unique<HostStorage>(description);
  const DeviceScope scope(device);
  if (!description.format) return std::make_unique<CudaBuffer>(description, *device, memory, stream);
  require_cuda_image_limits(description, device);
  return std::make_unique<CudaImage>(description, *device);
}

cudaSurfaceObject_t ArrayStorage::surface(Space /*space*/, int level) {
  std::optional<Surface>& surface = surfaces_.at(static_cast<std::size_t>(level));
  return surface ? surface->native() : surface.emplace(level_array(level)).native();
}

cudaTextureObject_t ArrayStorage::texture(Space /*space*/, const Sampler& sampler, std::optional<int> level) {
  for (const KnownTexture& known : textures_) {
    if (known.sampler == sampler && known.level == level) return known.texture.native();
  }
  const TextureSource source = level ? TextureSource(level_array(*level)) : TextureSource(chain_);
  cudaTextureDesc state = source.describe(sampler);
  if (!level) state.maxMipmapLevelClamp = static_cast<float>(surfaces_.size() - 1);
  textures_.push_back({sampler, level, Texture::with(source, state)});
  return textures_.back().texture.native();
}

}  // namespace cugfx::detail
