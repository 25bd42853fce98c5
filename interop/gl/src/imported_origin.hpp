#pragma once

#include "gl_session.hpp"

namespace cugfx::gl {

std::shared_ptr<detail::Origin> make_imported_origin(GlSession& session, const detail::Description& description,
                                                     const Sharing& sharing, const ExternalMemory& memory,
                                                     bool attachment);

}  // namespace cugfx::gl
