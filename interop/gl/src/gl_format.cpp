#include <ios>

#include "fail.hpp"
#include "gl_texture.hpp"

namespace cugfx::gl {

namespace {

/// Names the formats that applications often bring, and numbers the rest.
std::string name_of(GLenum internal_format) {
  switch (internal_format) {
#define CUGFX_NAME(format) \
  case format:             \
    return #format;
    CUGFX_NAME(GL_RGB)
    CUGFX_NAME(GL_RGB8)
    CUGFX_NAME(GL_SRGB8)
    CUGFX_NAME(GL_RGB16F)
    CUGFX_NAME(GL_RGB32F)
    CUGFX_NAME(GL_RGB10_A2)
    CUGFX_NAME(GL_R11F_G11F_B10F)
    CUGFX_NAME(GL_R8)
    CUGFX_NAME(GL_RGBA8UI)
    CUGFX_NAME(GL_DEPTH_COMPONENT24)
    CUGFX_NAME(GL_DEPTH_COMPONENT32F)
    CUGFX_NAME(GL_DEPTH24_STENCIL8)
#undef CUGFX_NAME
    default:
      return detail::text("0x", std::hex, std::uppercase, internal_format);
  }
}

}  // namespace

GlFormat gl_format(Format format) {
  static constexpr std::array table{
#define CUGFX_ROW(name, channels, encoding, blue_first, vulkan, internal, layout, type) \
  GlFormat{internal, layout, type},
      CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
  };
  return table.at(static_cast<std::size_t>(format));
}

Format format_of(GLenum internal_format, std::string_view name) {
  for (const Format format : all_formats) {
    if (gl_format(format).internal_format == internal_format && !format_info(format).blue_first) return format;
  }
  detail::fail(ErrorCode::unsupported_format, name, "its internal format ", name_of(internal_format),
               " cannot be shared; use one from cugfx's format table, such as GL_RGBA8 or GL_RGBA16F");
}

}  // namespace cugfx::gl
