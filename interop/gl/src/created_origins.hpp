#pragma once

// The origins of objects that cugfx makes: in new memory for each size, or in memory that was exported.

#include "gl_session.hpp"

namespace cugfx::gl {

std::shared_ptr<detail::Origin> make_created_origin(GlSession& session, const detail::Description& description,
                                                    const Sharing& sharing);

std::shared_ptr<detail::Origin> make_imported_origin(GlSession& session, const detail::Description& description,
                                                     const Sharing& sharing, const ExternalMemory& memory,
                                                     bool attachment);

}  // namespace cugfx::gl
