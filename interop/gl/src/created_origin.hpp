#pragma once

#include "gl_session.hpp"

namespace cugfx::gl {

std::shared_ptr<detail::Origin> make_created_origin(GlSession& session, const detail::Description& description,
                                                    const Sharing& sharing);

}  // namespace cugfx::gl
