#pragma once

#include <cugfx/gl.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/gl_api.hpp>
#include <cugfx/internal/result.hpp>

namespace cugfx::gl {

/// What CUDA sees of an internal format: the same bytes, or else what OpenGL converts them to as it copies.
/// Throws, naming the internal format, if there is neither.
Format format_of(GLenum internal_format, std::string_view name);

/// Whether an object with this internal format stores the very bytes that the description names, so that CUDA can work
/// in the object's own memory.
detail::Verdict stores_same_bytes(GLenum internal_format, const detail::Description& description);

/// Refuses a format that this context lacks.
void require_format(const Api& gl, Format format, std::string_view name);

}  // namespace cugfx::gl
