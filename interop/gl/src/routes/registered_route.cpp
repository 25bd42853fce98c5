#include "routes/registered_route.hpp"

#include <cuda_gl_interop.h>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/storage.hpp>
#include <cugfx/internal/teardown.hpp>

namespace cugfx::gl {

using detail::Description;
using detail::Loan;

namespace {

unsigned map_flags(Access access) {
  if (access == Access::read_only) return cudaGraphicsMapFlagsReadOnly;
  return access == Access::write_discard ? cudaGraphicsMapFlagsWriteDiscard : cudaGraphicsMapFlagsNone;
}

/// The access is left out of these flags and goes into the map flags, which can change from one hand-over to the next.
unsigned register_flags(const Description& description) {
  return (description.surface ? unsigned{cudaGraphicsRegisterFlagsSurfaceLoadStore} : 0U) |
         (description.gather && description.shape().flat() ? unsigned{cudaGraphicsRegisterFlagsTextureGather} : 0U);
}

class RegisteredStorage final : public detail::SharedStorage {
 public:
  RegisteredStorage(detail::Router& router, const Description& description, const std::shared_ptr<GlObject>& object)
      : SharedStorage(router, object), description_(description) {
    check(description.format
              ? cudaGraphicsGLRegisterImage(registration_.put(), object->id(), object->target(),
                                            register_flags(description))
              : cudaGraphicsGLRegisterBuffer(registration_.put(), object->id(), cudaGraphicsRegisterFlagsNone),
          "register it with CUDA", description.name);
  }
  ~RegisteredStorage() override { drop_views(); }

  [[nodiscard]] const std::string& name() const { return description_.name; }
  [[nodiscard]] bool is_buffer() const { return !description_.format; }
  [[nodiscard]] cudaGraphicsResource_t registration() const { return registration_.get(); }

  /// Buffers get no map flags. With them, NVIDIA's driver can apply two later `glBufferSubData` in the wrong order.
  void set_access(Access access) {
    if (access == access_ || is_buffer()) return;
    check(cudaGraphicsResourceSetMapFlags(registration(), map_flags(access)), "set its map flags", description_.name);
    access_ = access;
  }

  /// Fetches the mapped address or array, which CUDA may change at every map. Gives true if it has changed.
  bool follow_mapping() {
    if (description_.format) return follow_chain();
    void* mapped = nullptr;
    std::size_t size = 0;
    check(cudaGraphicsResourceGetMappedPointer(&mapped, &size, registration()), "get its mapped address",
          description_.name);
    return std::exchange(bytes_.first, static_cast<std::byte*>(mapped)) != mapped;
  }

 private:
  Storage& backing() override { return views_ ? static_cast<Storage&>(*views_) : bytes_; }

  bool follow_chain() {
    cudaMipmappedArray_t mapped = nullptr;
    cudaArray_t first = nullptr;
    check(cudaGraphicsResourceGetMappedMipmappedArray(&mapped, registration()), "get its mapped array",
          description_.name);
    check(cudaGetMipmappedArrayLevel(&first, mapped, 0), "get its mapped array", description_.name);
    if (views_ && views_->chain().native() == mapped && views_->array(0) == first) return false;
    drop_views();
    const MipmappedArray seen = MipmappedArray::borrow(mapped);
    const ArrayDesc base = seen.level(0).desc();
    if (std::cmp_less(seen.level_count(), description_.level_count()) || base.extent != description_.extent ||
        base.kind != description_.kind || std::cmp_not_equal(base.layers, description_.layers) ||
        base.texel.size() != description_.element_size) {
      detail::fail(ErrorCode::cuda, description_.name, "CUDA sees ", seen.level_count(), " levels from ", base.extent,
                   " with ", base.layers, " layers and ", base.texel.size(),
                   " bytes a texel, which is not what OpenGL has");
    }
    views_ = std::make_unique<detail::ArrayStorage>(MipmappedArray::borrow(mapped, description_.format),
                                                    description_.level_count());
    return true;
  }

  void drop_views() {
    if (views_) detail::finish_before_clean_up(device_);
    views_.reset();
  }

  Description description_;
  Device device_ = Device::current();
  detail::CudaOwner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registration_;
  std::unique_ptr<detail::ArrayStorage> views_;
  detail::MappedBytes bytes_;
  Access access_ = Access::read_write;
};

RegisteredStorage& storage_of(const Loan& loan) { return static_cast<RegisteredStorage&>(loan.storage->carrier()); }

}  // namespace

detail::Verdict can_register(const Description& description) {
  using detail::obstacle;
  const FormatInfo info = description.format ? format_info(*description.format) : FormatInfo{};
  if (info.has_depth()) return obstacle("CUDA registers no depth formats");
  if (info.compressed() || info.packed() || info.encoding == Encoding::snorm8 || info.encoding == Encoding::snorm16)
    return obstacle("CUDA registers no compressed, packed or signed normalised formats");
  // CUDA accepts a single cube, but then stores to it do nothing and textures of it are refused.
  if (description.kind == ArrayKind::cube) return obstacle("CUDA shows a registered cube only face by face");
  if (description.kind == ArrayKind::line) return obstacle("CUDA registers no 1D textures");
  return {};
}

detail::Result<std::unique_ptr<detail::SharedStorage>> RegisteredRouter::share(const Description& description,
                                                                               const std::shared_ptr<GlObject>& object,
                                                                               cudaStream_t stream) {
  return detail::unless_refused({ErrorCode::cuda}, [&] {
    auto storage = std::make_unique<RegisteredStorage>(*this, description, object);
    // CUDA's view of the object can be checked only while it is mapped, so it is mapped once now.
    const Loan loan{nullptr, storage.get(), Access::read_write};
    acquire({&loan, 1}, stream);
    release({&loan, 1}, stream);
    return storage;
  });
}

void RegisteredRouter::list_batch(std::span<const Loan> loans) {
  batch_.clear();
  for (const Loan& loan : loans) batch_.push_back(storage_of(loan).registration());
}

void RegisteredRouter::acquire(std::span<const Loan> loans, cudaStream_t stream) {
  for (const Loan& loan : loans) storage_of(loan).set_access(loan.access);
  list_batch(loans);
  const auto count = static_cast<int>(batch_.size());
  check(cudaGraphicsMapResources(count, batch_.data(), stream), "map it", storage_of(loans.front()).name());
  try {
    for (const Loan& loan : loans) {
      if (storage_of(loan).follow_mapping() && loan.resource != nullptr) loan.resource->mark_changed();
    }
  } catch (...) {
    detail::ignore(cudaGraphicsUnmapResources(count, batch_.data(), stream));
    throw;
  }
}

void RegisteredRouter::release(std::span<const Loan> loans, cudaStream_t stream) {
  list_batch(loans);
  check(cudaGraphicsUnmapResources(static_cast<int>(batch_.size()), batch_.data(), stream), "unmap it",
        storage_of(loans.front()).name());
  // CUDA promises that later graphics work follows the unmap, but NVIDIA's driver lets `glBufferSubData` overtake the
  // kernels. If OpenGL is made to use the buffer first, two uploads can still change places, so the host must wait.
  if (std::ranges::any_of(loans, [](const Loan& loan) { return storage_of(loan).is_buffer(); }))
    check(cudaStreamSynchronize(stream), "finish the work on it", storage_of(loans.front()).name());
}

}  // namespace cugfx::gl
