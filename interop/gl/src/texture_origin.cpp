#include "texture_origin.hpp"

#include "fail.hpp"
#include "gl_stage.hpp"
#include "local_storage.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::fail;
using detail::Resource;

TextureOrigin::TextureOrigin(GlSession& session, const std::shared_ptr<GlTexture>& texture,
                             const Description& description, std::optional<Route> requested)
    : SharedOrigin(session.device(), session.weak_from_this()),
      id_(texture->id()),
      requested_(requested),
      texture_(texture) {
  const bool blue_first = format_info(description.texel_format()).blue_first;
  set_route(session.choose_route(requested, description.name,
                                 blue_first ? "OpenGL stores no BGRA texels; rgba8_unorm needs no copy" : ""));
  keeper_ = session.adopt(std::make_unique<detail::Link>(session.registered_router(), texture));
}

std::shared_ptr<GlTexture> TextureOrigin::texture(std::string_view name) const {
  auto texture = texture_.lock();
  if (!texture) fail(ErrorCode::no_context, name, "the context that shared it has been destroyed");
  return texture;
}

std::shared_ptr<detail::Allocation> TextureOrigin::allocate(const Description& description, OptionalStream /*stream*/) {
  const auto session = std::static_pointer_cast<GlSession>(enter_session(*this, description.name));
  const DeviceScope scope(device());
  std::unique_ptr<detail::Link> link;
  if (route().route == Route::registered) link = try_to_register(*session, description);
  if (!link) {
    const auto object = texture(description.name);
    link = make_staged_link(description, device(), object, make_stage(*object, description, device().has_value()));
  }
  return session->adopt(std::move(link));
}

std::unique_ptr<detail::Link> TextureOrigin::try_to_register(GlSession& session, const Description& description) {
  try {
    return session.registered_router().link(description, texture(description.name));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cuda) throw;
    set_route(session.choose_route(requested_, description.name, error.what()));
    return nullptr;
  }
}

void TextureOrigin::refresh(Resource& image) {
  const Level now = texture(image.name())->level();
  const Description& known = image.description();
  if (now.extent.empty() && known.extent.empty()) return;
  if (!now.extent.empty() && now.internal_format != gl_format(known.texel_format()).internal_format) {
    fail(ErrorCode::unsupported_format, image.name(), "it was shared as ", known.texel_format(), " but is now ",
         format_of(now.internal_format, image.name()), "; register it again");
  }
  if (now.extent != known.extent) relink(image, now.extent);
}

void TextureOrigin::resize_image(Resource& image, Extent extent) {
  const Description resized = image.description().resized(extent);
  const auto object = texture(image.name());
  object->require_resizable(resized);
  if (const auto cuda = device()) require_cuda_image_limits(resized, *cuda);
  // CUDA must let go of the old storage before OpenGL replaces it.
  image.drop_memory();
  enter(image.name());
  try {
    object->set_storage(extent, resized.texel_format());
  } catch (...) {
    refresh(image);
    throw;
  }
  relink(image, extent);
}

void TextureOrigin::relink(Resource& image, Extent extent) {
  image.drop_memory();
  Resource linked(image.description().resized(extent), image.shared_origin());
  image.take_memory_of(linked);
}

}  // namespace cugfx::gl
