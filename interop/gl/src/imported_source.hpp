#pragma once

#include "gl_state.hpp"

namespace cugfx::gl {

std::shared_ptr<detail::MemorySource> make_imported_source(GlState& context, const detail::Description& description,
                                                           const Sharing& sharing, const ExternalMemory& memory,
                                                           bool attachment);

}  // namespace cugfx::gl
