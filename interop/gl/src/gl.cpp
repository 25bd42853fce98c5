#include "fail.hpp"
#include "texture_origin.hpp"

namespace cugfx::gl {

namespace {

std::shared_ptr<detail::Resource> share(GlSession& session, const std::shared_ptr<GlTexture>& texture,
                                        const detail::Description& description, const Sharing& sharing) {
  return std::make_shared<detail::Resource>(
      description, std::make_shared<TextureOrigin>(session, texture, description, sharing.route));
}

}  // namespace

unsigned Image::native() const { return static_cast<const TextureOrigin&>(resource()->origin()).id(); }

Context::Context(const Loader& loader, const RunnerOptions& options)
    : cugfx::Context(std::make_shared<GlSession>(loader, options)) {}

Image Context::register_texture(unsigned texture, const Sharing& sharing, std::optional<Format> expected) {
  auto& gl_session = static_cast<GlSession&>(session());
  gl_session.enter();
  const std::string name = detail::text("GL texture ", texture);
  const auto object = std::make_shared<GlTexture>(gl_session.gl(), texture, name);
  const Level level = object->level();
  if (level.extent.empty()) {
    detail::fail(ErrorCode::invalid_argument, name, "it has no storage yet; call glTexImage2D or glTexStorage2D first");
  }
  const Format format = format_of(level.internal_format, name);
  if (expected && gl_format(*expected).internal_format != level.internal_format) {
    detail::fail(ErrorCode::unsupported_format, name, "it is ", format, ", not the expected ", *expected);
  }
  return Image(
      share(gl_session, object, detail::describe({level.extent, expected.value_or(format), name}, sharing), sharing));
}

Image Context::create_image(const ImageDesc& desc, const Sharing& sharing) {
  auto& gl_session = static_cast<GlSession&>(session());
  gl_session.enter();
  const detail::Description description = detail::describe(desc, sharing);
  const auto object = std::make_shared<GlTexture>(gl_session.gl(), desc.name);
  object->require_resizable(description);
  object->set_storage(desc.extent, desc.format);
  return Image(share(gl_session, object, description, sharing));
}

}  // namespace cugfx::gl
