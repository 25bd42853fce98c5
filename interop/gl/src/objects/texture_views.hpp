#pragma once

#include "gl_state.hpp"

namespace cugfx::gl {

/// Gives a newly shared texture, and the shared textures that have texels in common with it, one `ContentsId`.
/// OpenGL does not say which storage a view is of, so where the sizes fit it writes to one and looks at the other.
void join_views(GlState& context, const detail::Resource& texture);

}  // namespace cugfx::gl
