#pragma once

#include "gl_state.hpp"

namespace cugfx::gl {

/// Links an object by the staged route. If the buffer that would keep the copies on the GPU is not to be had, they go
/// through the host, and `route` is changed to say so.
std::unique_ptr<detail::SharedStorage> stage(GlState& context, const std::shared_ptr<GlObject>& object,
                                             const detail::Description& description, RouteInfo& route);

}  // namespace cugfx::gl
