// OpenGL ES reads only from a framebuffer, and only in a few layouts. Any other texture is first copied, bit for bit,
// to one of unsigned integers.

#include <bit>
#include <cstring>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/gl_embedded_read.hpp>
#include <cugfx/internal/gl_pixel_store.hpp>

namespace cugfx::gl {

namespace {

// These two are core in OpenGL ES, and the desktop header lacks them.
constexpr GLenum implementation_read_type = 0x8B9A;
constexpr GLenum implementation_read_format = 0x8B9B;

GLint as_int(std::size_t value) { return static_cast<GLint>(value); }

/// Reads through a framebuffer, and returns false if OpenGL cannot give the texels as they are that way.
bool read_attached(const Api& gl, const TextureRows& rows, const NativeFormat& as, GLuint buffer, void* place) {
  const bool depth = format_info(rows.format).has_depth();
  const GLenum attachment = depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
  const OwnedName framebuffer(gl, gl.GenFramebuffers, gl.DeleteFramebuffers);
  const Binding binding(gl, gl.BindFramebuffer, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, framebuffer);
  const auto slice = static_cast<GLenum>(rows.box.offset.z);
  if (rows.target == GL_TEXTURE_2D || rows.target == GL_TEXTURE_CUBE_MAP) {
    gl.FramebufferTexture2D(GL_READ_FRAMEBUFFER, attachment,
                            rows.target == GL_TEXTURE_2D ? rows.target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + slice,
                            rows.texture, rows.level);
  } else {
    gl.FramebufferTextureLayer(GL_READ_FRAMEBUFFER, attachment, rows.texture, rows.level, as_int(slice));
  }
  if (const Quiet quiet(gl); gl.CheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) return false;
  const bool always_allowed = depth || (as.layout == GL_RGBA && as.type == GL_UNSIGNED_BYTE) ||
                              (as.layout == GL_RGBA_INTEGER && as.type == GL_UNSIGNED_INT);
  if (!always_allowed && (std::cmp_not_equal(gl.integer(implementation_read_format), as.layout) ||
                          std::cmp_not_equal(gl.integer(implementation_read_type), as.type)))
    return false;
  const TightPixelStore store(gl, TightPixelStore::pack, buffer);
  gl.ReadPixels(0, as_int(rows.box.offset.y), as_int(rows.box.extent.width), as_int(rows.box.extent.height), as.layout,
                as.type, place);
  return true;
}

Format integers_of_size(std::size_t bytes) {
  constexpr std::array formats{Format::r8_uint, Format::r16_uint, Format::r32_uint, Format::rg32_uint,
                               Format::rgba32_uint};
  return formats.at(static_cast<std::size_t>(std::countr_zero(bytes)));
}

/// Gives a parameter of the bound texture the value, and leaves the one that it had in its place.
void swap_parameter(const Api& gl, GLenum target, GLenum name, GLint& value) {
  const GLint next = value;
  gl.GetTexParameteriv(target, name, &value);
  if (value != next) gl.TexParameteri(target, name, next);
}

/// OpenGL copies only from a texture that it could sample, which the application's filters may not allow.
void copy_rows(const Api& gl, const TextureRows& rows, GLuint destination) {
  const Binding binding(gl, gl.BindTexture, rows.target, binding_of(rows.target), rows.texture);
  std::array<std::pair<GLenum, GLint>, 2> filters{
      {{GL_TEXTURE_MIN_FILTER, rows.level == 0 ? GL_NEAREST : GL_NEAREST_MIPMAP_NEAREST},
       {GL_TEXTURE_MAG_FILTER, GL_NEAREST}}};
  const auto swap_filters = [&] {
    for (auto& [name, filter] : filters) swap_parameter(gl, rows.target, name, filter);
  };
  swap_filters();
  gl.CopyImageSubData(rows.texture, rows.target, rows.level, 0, as_int(rows.box.offset.y), as_int(rows.box.offset.z),
                      destination, GL_TEXTURE_2D, 0, 0, 0, 0, as_int(rows.box.extent.width),
                      as_int(rows.box.extent.height), 1);
  swap_filters();
}

/// Reads four words for each texel, which every driver allows, and packs them on the host.
void read_as_words(const Api& gl, const TextureRows& rows, GLuint buffer, void* place) {
  std::vector<uint4> texels(rows.box.extent.count());
  if (!read_attached(gl, rows, native_format(Format::rgba32_uint), 0, texels.data()))
    detail::fail(ErrorCode::out_of_memory, {}, "OpenGL could not make a texture to read through");
  const std::size_t size = texel_size(rows.format);
  std::vector<std::byte> packed(texels.size() * size);
  for (std::size_t index = 0; index < texels.size(); ++index) std::memcpy(&packed[index * size], &texels[index], size);
  if (buffer == 0) {
    std::memcpy(place, packed.data(), packed.size());
    return;
  }
  const OwnedName loaded(gl, gl.GenBuffers, gl.DeleteBuffers);
  const Binding source(gl, gl.BindBuffer, GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, loaded);
  const Binding destination(gl, gl.BindBuffer, GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER, buffer);
  gl.BufferData(GL_COPY_READ_BUFFER, std::ssize(packed), packed.data(), GL_STREAM_COPY);
  gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, std::bit_cast<GLintptr>(place),
                       std::ssize(packed));
}

}  // namespace

CompleteUpTo::CompleteUpTo(const Api& gl, GLuint texture, GLenum target, int level)
    : gl_(gl), texture_(texture), target_(target), range_{0, level} {
  if (!gl.embedded) return;
  const Binding binding(gl, gl.BindTexture, target, binding_of(target), texture);
  GLint immutable = GL_FALSE;
  gl.GetTexParameteriv(target, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
  GLint base = 0;
  gl.GetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &base);
  // The range cannot be changed while CUDA has the texture registered, and the base level alone needs no change.
  needed_ = immutable == GL_FALSE && (level != 0 || base != 0);
  swap_range();
}

CompleteUpTo::~CompleteUpTo() { swap_range(); }

void CompleteUpTo::swap_range() {
  if (!needed_) return;
  const Binding binding(gl_, gl_.BindTexture, target_, binding_of(target_), texture_);
  swap_parameter(gl_, target_, GL_TEXTURE_BASE_LEVEL, range_.first);
  swap_parameter(gl_, target_, GL_TEXTURE_MAX_LEVEL, range_.second);
}

void read_embedded(const Api& gl, const TextureRows& rows, GLuint buffer, void* place) {
  const FormatInfo info = format_info(rows.format);
  // A driver may clamp signed normalised texels as it reads them.
  const bool is_signed = info.encoding == Encoding::snorm8 || info.encoding == Encoding::snorm16;
  const auto read_directly = [&] {
    return !info.compressed() && !is_signed && info.encoding != Encoding::float9e5 &&
           read_attached(gl, rows, native_format(rows.format), buffer, place);
  };
  if (read_directly()) return;
  const CompleteUpTo complete(gl, rows.texture, rows.target, rows.level);
  if (complete.has_narrowed() && read_directly()) return;
  if (gl.ARB_copy_image == 0 || info.has_depth())
    detail::fail(ErrorCode::unsupported_format, {}, "this OpenGL ES cannot read a texture of ", rows.format);
  const auto blocks = [side = static_cast<std::size_t>(info.block_side())](std::size_t texels) {
    return (texels + side - 1) / side;
  };
  const OwnedName proxy(gl, gl.GenTextures, gl.DeleteTextures);
  const TextureRows copy{proxy,
                         GL_TEXTURE_2D,
                         integers_of_size(texel_size(rows.format)),
                         0,
                         {{}, {blocks(rows.box.extent.width), blocks(rows.box.extent.height)}}};
  const Binding binding(gl, gl.BindTexture, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, proxy);
  gl.TexStorage2D(GL_TEXTURE_2D, 1, native_format(copy.format).internal_format, as_int(copy.box.extent.width),
                  as_int(copy.box.extent.height));
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  copy_rows(gl, rows, proxy);
  if (!read_attached(gl, copy, native_format(copy.format), buffer, place)) read_as_words(gl, copy, buffer, place);
}

}  // namespace cugfx::gl
