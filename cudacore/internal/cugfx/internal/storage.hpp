#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include <cugfx/copy_end.hpp>
#include <cugfx/device.hpp>
#include <cugfx/handle.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>
#include <cugfx/sampler.hpp>
#include <cugfx/surface.hpp>
#include <cugfx/texel.hpp>
#include <cugfx/texture.hpp>

namespace cugfx::detail {

/// One piece of memory, as seen from each address space that its origin reaches.
/// Buffers and host images answer `address`; other images answer the rest.
class Storage {
 public:
  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  virtual std::byte* address(Space /*space*/) { return nullptr; }
  virtual cudaSurfaceObject_t surface(Space /*space*/, int /*level*/) { return 0; }
  /// Of one level, or else of the chain.
  virtual cudaTextureObject_t texture(Space /*space*/, const Sampler& /*sampler*/, std::optional<int> /*level*/) {
    return 0;
  }
  virtual cudaArray_t array(int /*level*/) { return nullptr; }

  /// Tells it from earlier memory at the same address.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }

  /// Gives up the memory without waiting, if it can; the destructor then need not wait either. Memory whose address
  /// the application took may be in use on any stream, and so is not freed in this one's order.
  virtual void free_on(cudaStream_t /*stream*/, bool /*address_taken*/) {}

 private:
  static inline std::atomic<std::uint64_t> made = 0;
  std::uint64_t serial_ = ++made;
};

/// A CUDA mip chain with its surfaces and textures, each made once. The GPU must be done with it when it ends.
class ArrayStorage : public Storage {
 public:
  /// The chain may have more levels than the image.
  ArrayStorage(MipmappedArray chain, int levels)
      : chain_(std::move(chain)), surfaces_(static_cast<std::size_t>(levels)) {}

  cudaSurfaceObject_t surface(Space space, int level) override;
  cudaTextureObject_t texture(Space space, const Sampler& sampler, std::optional<int> level) override;
  cudaArray_t array(int level) override { return level_array(level).native(); }

  [[nodiscard]] const MipmappedArray& chain() const { return chain_; }

 private:
  struct KnownTexture {
    Sampler sampler;
    std::optional<int> level;
    Texture texture;
  };

  [[nodiscard]] Array level_array(int level) const { return chain_.level(static_cast<unsigned>(level)); }

  MipmappedArray chain_;
  std::vector<std::optional<Surface>> surfaces_;
  std::vector<KnownTexture> textures_;
};

// Memory that no graphics API sees: on a CUDA device or, with no device, on the host.

/// Images and host memory are zeroed. With no stream, it is ready for use on any.
std::unique_ptr<Storage> allocate_local(const Description& description, std::optional<Device> device,
                                        Memory memory = Memory::device, OptionalStream stream = {});

/// Buffers, and images that no device holds, have none.
void require_cuda_image_limits(const Description& description, std::optional<Device> device);

/// Queues the zeroing of an image or buffer in CUDA's space. For an image with no surface it waits for the device.
void clear_storage(Storage& storage, const Description& description, cudaStream_t stream);

// Copies that CUDA's copy engines make: to and from the host, arrays, symbols and memory that cugfx does not own.

struct CopyJob {
  /// Throws unless the two sides have the same size. `name` is for that message.
  CopyJob(const CopySite& destination, const CopySite& source, std::string_view name);

  [[nodiscard]] bool empty() const { return parms.extent.width == 0; }
  /// One run of bytes, which is the only kind that an instantiated graph can change.
  [[nodiscard]] bool flat() const;

  /// Queued on the stream in CUDA's space, and done at once in the host's.
  void run(Space space, cudaStream_t stream, std::string_view name) const;

  /// Whether it moves the same bytes of the same allocations.
  [[nodiscard]] bool same_as(const CopyJob& other) const;

  cudaMemcpy3DParms parms{};
  std::array<std::uint64_t, 2> serials;
};

/// A box that starts on a block, if the texels are compressed.
CopySite site_of(cudaArray_t array, const TexelType& texel, const Box& box);
/// A box of a buffer, or whole rows of one level of an image.
CopySite site_of(Storage& storage, const Description& description, const Box& box, Space space, int level = 0);

}  // namespace cugfx::detail
