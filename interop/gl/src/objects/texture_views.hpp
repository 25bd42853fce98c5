#pragma once

#include <cugfx/internal/gl_api.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::gl {

/// Gives a newly shared texture, and the shared textures that have texels in common with it, one `ContentsId`.
/// OpenGL does not say which storage a view is of, so where the sizes fit it writes to one and looks at the other.
void join_views(const Api& gl, std::span<const std::shared_ptr<detail::Resource>> shared,
                const detail::Resource& texture);

}  // namespace cugfx::gl
