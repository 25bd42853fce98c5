#include "registered_route.hpp"

#include <cuda_gl_interop.h>

#include <cugfx/error.hpp>

#include "array_storage.hpp"

namespace cugfx::gl {

using detail::Loan;
using detail::Space;

namespace {

unsigned map_flags(Access access) {
  if (access == Access::read_only) return cudaGraphicsMapFlagsReadOnly;
  return access == Access::write_discard ? cudaGraphicsMapFlagsWriteDiscard : cudaGraphicsMapFlagsNone;
}

/// Access goes into the map flags instead, where it can change from one hand-over to the next.
unsigned register_flags(const detail::Description& description) {
  return (description.surface ? unsigned{cudaGraphicsRegisterFlagsSurfaceLoadStore} : 0U) |
         (description.gather ? unsigned{cudaGraphicsRegisterFlagsTextureGather} : 0U);
}

class RegisteredLink final : public detail::Link {
 public:
  RegisteredLink(detail::Router& router, const detail::Description& description,
                 const std::shared_ptr<GlTexture>& texture)
      : Link(router, texture) {
    check(cudaGraphicsGLRegisterImage(registration_.put(), texture->id(), GL_TEXTURE_2D, register_flags(description)),
          "register it with CUDA", description.name);
  }
  ~RegisteredLink() override { drop_views(); }

  cudaSurfaceObject_t surface(Space space) override { return views_->surface(space); }
  cudaTextureObject_t texture(Space space, const Sampler& sampler) override { return views_->texture(space, sampler); }
  cudaArray_t array() override { return views_->array(); }

  [[nodiscard]] cudaGraphicsResource_t registration() const { return registration_.get(); }

  void set_access(Access access, std::string_view name) {
    // CUDA's flag would discard the other levels too.
    if (access == Access::write_discard && static_cast<const GlTexture&>(object()).has_mip_levels())
      access = Access::read_write;
    if (access == access_) return;
    check(cudaGraphicsResourceSetMapFlags(registration(), map_flags(access)), "set its map flags", name);
    access_ = access;
  }

  /// CUDA may give another array at every map.
  void follow_array(detail::Resource& image) {
    cudaArray_t mapped = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&mapped, registration(), 0, 0), "get its mapped array", image.name());
    if (views_ && views_->array() == mapped) return;
    drop_views();
    const detail::Description& description = image.description();
    views_ = std::make_unique<detail::ArrayStorage>(Array::borrow(mapped, description.texel_format()));
    image.mark_changed();
  }

 private:
  void drop_views() {
    if (views_) detail::ignore(cudaDeviceSynchronize());
    views_.reset();
  }

  detail::CudaOwner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registration_;
  std::unique_ptr<detail::ArrayStorage> views_;
  Access access_ = Access::read_write;
};

RegisteredLink& link_of(const Loan& loan) { return static_cast<RegisteredLink&>(*loan.link); }

}  // namespace

std::unique_ptr<detail::Link> RegisteredRouter::link(const detail::Description& description,
                                                     const std::shared_ptr<GlTexture>& texture) {
  return std::make_unique<RegisteredLink>(*this, description, texture);
}

void RegisteredRouter::list_batch(std::span<const Loan> loans) {
  batch_.clear();
  for (const Loan& loan : loans) batch_.push_back(link_of(loan).registration());
}

void RegisteredRouter::acquire(std::span<const Loan> loans, cudaStream_t stream) {
  for (const Loan& loan : loans) link_of(loan).set_access(loan.access, loan.resource->name());
  list_batch(loans);
  const auto count = static_cast<int>(batch_.size());
  check(cudaGraphicsMapResources(count, batch_.data(), stream), "map it", loans.front().resource->name());
  try {
    for (const Loan& loan : loans) link_of(loan).follow_array(*loan.resource);
  } catch (...) {
    detail::ignore(cudaGraphicsUnmapResources(count, batch_.data(), stream));
    throw;
  }
}

void RegisteredRouter::release(std::span<const Loan> loans, cudaStream_t stream) {
  list_batch(loans);
  check(cudaGraphicsUnmapResources(static_cast<int>(batch_.size()), batch_.data(), stream), "unmap it",
        loans.front().resource->name());
}

}  // namespace cugfx::gl
