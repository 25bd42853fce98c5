#pragma once

#include "gl_texture.hpp"
#include "staged_route.hpp"

namespace cugfx::gl {

/// `pinned` is for a twin on a CUDA device.
std::unique_ptr<detail::Stage> make_stage(const GlTexture& texture, const detail::Description& description,
                                          bool pinned);

}  // namespace cugfx::gl
