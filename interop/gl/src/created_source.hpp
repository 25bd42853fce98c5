#pragma once

#include "gl_state.hpp"

namespace cugfx::gl {

std::shared_ptr<detail::MemorySource> make_created_source(GlState& context, const detail::Description& description,
                                                          const Sharing& sharing);

}  // namespace cugfx::gl
