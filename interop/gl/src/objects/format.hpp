#pragma once

#include <cugfx/gl.hpp>
#include <cugfx/internal/gl_api.hpp>

namespace cugfx::gl {

/// What CUDA sees of an internal format: the same bytes, or else what OpenGL converts them to as it copies.
/// Throws, naming the internal format, if there is neither.
Format format_of(GLenum internal_format, std::string_view name);

/// Why CUDA cannot work in the object's own memory when that is seen as `format`, or empty.
std::string_view conversion_obstacle(GLenum internal_format, Format format);

/// Refuses a format that this context lacks.
void require_format(const Api& gl, Format format, std::string_view name);

}  // namespace cugfx::gl
