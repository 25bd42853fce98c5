#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/mapping_state.hpp>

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
  const std::shared_ptr<detail::ContextState> context = state_->context();
  try {
    unmap();
  } catch (const std::exception& error) {
    context->log(error.what());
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
  return state_->context()->home();
}

SurfaceView Mapping::surface(const Image& image) const {
  const Space space = space_of(image, true);
  if (state_->writes_rows_back(*image.resource(), image.part().level.value_or(0))) {
    fail(ErrorCode::access_denied, image.name(),
         "its linear rows will replace whatever a surface writes now; take a const surface, or map it again");
  }
  return image.surface().resolve(space);
}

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
  if (image.extent().empty()) fail(ErrorCode::invalid_argument, image.name(), "it has no texels, so it has no array");
  return image.resource()->storage().array(image.part().level.value_or(0));
}

LinearImage Mapping::linear(const Image& image) const {
  std::ignore = space_of(image, false);
  const detail::Description& description = image.resource()->description();
  const auto [offset, extent] = box_of(description, image.part());
  if (extent.empty()) return {.extent = extent, .format = image.format()};
  const int level = image.part().level.value_or(0);
  const Extent bytes = detail::packed_bytes(description.shape(level));
  const std::size_t slice_pitch = bytes.width * bytes.height;
  return {state_->rows_of(*image.resource(), level) + (offset.z * slice_pitch), bytes.width, slice_pitch, extent,
          image.format()};
}

}  // namespace cugfx
