#include "gl_texture.hpp"

#include "current_context.hpp"
#include "fail.hpp"
#include "local_storage.hpp"
#include "pixel_store.hpp"

namespace cugfx::gl {

using detail::fail;

namespace {

GLint integer(const Api& gl, GLenum name) {
  GLint value = 0;
  gl.GetIntegerv(name, &value);
  return value;
}

GLint level_parameter(const Api& gl, GLint level, GLenum name) {
  GLint value = 0;
  gl.GetTexLevelParameteriv(GL_TEXTURE_2D, level, name, &value);
  return value;
}

/// A driver may report an unsized format as it was asked for, whatever it chose.
GLenum sized_format(const Api& gl) {
  const auto reported = static_cast<GLenum>(level_parameter(gl, 0, GL_TEXTURE_INTERNAL_FORMAT));
  const bool unsized = reported == GL_RGBA || reported == GL_SRGB_ALPHA;
  if (!unsized || level_parameter(gl, 0, GL_TEXTURE_RED_SIZE) != 8) return reported;
  return reported == GL_RGBA ? GL_RGBA8 : GL_SRGB8_ALPHA8;
}

}  // namespace

bool Api::is_current() const { return current_context() == context; }

class GlTexture::Binding {
 public:
  explicit Binding(const GlTexture& texture) : gl_(texture.gl_), previous_(integer(gl_, GL_TEXTURE_BINDING_2D)) {
    gl_.BindTexture(GL_TEXTURE_2D, texture.id_);
  }
  ~Binding() { gl_.BindTexture(GL_TEXTURE_2D, static_cast<GLuint>(previous_)); }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

 private:
  const Api& gl_;
  GLint previous_;
};

GlTexture::GlTexture(const Api& gl, GLuint id, std::string name)
    : gl_(gl), name_(std::move(name)), id_(id), owned_(false) {}

GlTexture::GlTexture(const Api& gl, std::string name) : gl_(gl), name_(std::move(name)), owned_(true) {
  gl.GenTextures(1, &id_);
  const Binding binding(*this);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

GlTexture::~GlTexture() {
  // In another context the name would be somebody else's. The texture then goes when its own context does.
  if (owned_ && gl_.is_current()) gl_.DeleteTextures(1, &id_);
}

Level GlTexture::level() const {
  if (gl_.IsTexture(id_) == GL_FALSE) {
    fail(ErrorCode::invalid_argument, name_,
         "the current context has no such texture; was it deleted, or never bound?");
  }
  const Binding binding(*this);
  if (std::cmp_not_equal(integer(gl_, GL_TEXTURE_BINDING_2D), id_)) {
    gl_.GetError();
    fail(ErrorCode::invalid_argument, name_, "it is not a GL_TEXTURE_2D");
  }
  return {{level_parameter(gl_, 0, GL_TEXTURE_WIDTH), level_parameter(gl_, 0, GL_TEXTURE_HEIGHT)}, sized_format(gl_)};
}

bool GlTexture::has_mip_levels() const {
  const Binding binding(*this);
  return level_parameter(gl_, 1, GL_TEXTURE_WIDTH) != 0;
}

void GlTexture::require_resizable(const detail::Description& description) const {
  const GLint longest = integer(gl_, GL_MAX_TEXTURE_SIZE);
  description.require_sides({longest, longest}, "OpenGL");
  GLint immutable = GL_FALSE;
  const Binding binding(*this);
  if (gl_.ARB_texture_storage != 0) gl_.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
  if (immutable != GL_FALSE) {
    fail(ErrorCode::invalid_argument, name_,
         "glTexStorage2D fixed its size; allocate it with glTexImage2D, or let create_image make it");
  }
}

void GlTexture::set_storage(Extent extent, Format format) const {
  const detail::Description description = detail::describe({extent, format, name_});
  const auto zeros = detail::allocate_local(description, std::nullopt);
  const GlFormat native = gl_format(format);
  const Binding binding(*this);
  const TightPixelStore store(gl_, TightPixelStore::unpack);
  gl_.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(native.internal_format), static_cast<GLsizei>(extent.width),
                 static_cast<GLsizei>(extent.height), 0, native.layout, native.type,
                 zeros->address(detail::Space::host));
  if (!extent.empty() && level().extent != extent) {
    gl_.GetError();
    fail(ErrorCode::out_of_memory, name_, "OpenGL could not allocate ", extent, " texels of ", format);
  }
}

void GlTexture::read(Format format, void* texels) const {
  const GlFormat native = gl_format(format);
  const Binding binding(*this);
  const TightPixelStore store(gl_, TightPixelStore::pack);
  wait_for_image_stores();
  gl_.GetTexImage(GL_TEXTURE_2D, 0, native.layout, native.type, texels);
}

void GlTexture::write(Extent extent, Format format, const void* texels) const {
  const GlFormat native = gl_format(format);
  const Binding binding(*this);
  const TightPixelStore store(gl_, TightPixelStore::unpack);
  wait_for_image_stores();
  gl_.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLsizei>(extent.width), static_cast<GLsizei>(extent.height),
                    native.layout, native.type, texels);
}

void GlTexture::wait_for_image_stores() const {
  if (gl_.ARB_shader_image_load_store != 0) gl_.MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
}

}  // namespace cugfx::gl
