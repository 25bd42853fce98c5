#include "fail.hpp"
#include "mapping_state.hpp"

namespace cugfx {

using detail::fail;
using detail::Space;

Mapping::Mapping(std::unique_ptr<detail::MappingState> state) : state_(std::move(state)) {}

Mapping::Mapping(Mapping&& other) noexcept = default;

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  const Mapping replaced(std::exchange(state_, std::move(other.state_)));
  return *this;
}

Mapping::~Mapping() {
  if (!state_) return;
  const std::shared_ptr<detail::Session> session = state_->session();
  try {
    unmap();
  } catch (const std::exception& error) {
    session->log(error.what());
  }
}

void Mapping::unmap() {
  if (state_) detail::MappingState::end(std::move(state_));
}

Space Mapping::space_of(const Handle& handle, bool writes) const {
  const std::optional<Access> access = state_ ? state_->access_to(*handle.resource()) : std::nullopt;
  if (!access)
    fail(ErrorCode::not_mapped, handle.name(), state_ ? "it is not in this mapping" : "the mapping has ended");
  if (writes && access == Access::read_only) {
    fail(ErrorCode::access_denied, handle.name(),
         "it is mapped read_only; take a const surface, a const view or a texture");
  }
  return state_->session()->home();
}

SurfaceView Mapping::surface(const Image& image) const { return image.surface().resolve(space_of(image, true)); }

ConstSurfaceView Mapping::const_surface(const Image& image) const {
  return image.const_surface().resolve(space_of(image, false));
}

TextureView Mapping::texture(const Image& image, const Sampler& sampler) const {
  return image.texture(sampler).resolve(space_of(image, false));
}

cudaArray_t Mapping::array(const Image& image) const {
  if (space_of(image, false) == Space::host) {
    fail(ErrorCode::unreachable_memory, image.name(), "the host executor has no CUDA arrays; take a surface");
  }
  return image.resource()->storage().array();
}

}  // namespace cugfx
