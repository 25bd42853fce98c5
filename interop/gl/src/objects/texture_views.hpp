#pragma once

#include <cugfx/internal/gl_api.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::gl {

/// Gives one `ContentsId` to a newly shared texture and to all the shared textures that have texels in common with it.
/// OpenGL does not say which storage a view belongs to, so where the sizes fit, this writes a row to one texture, looks
/// for it in the other, and then restores the row.
void join_views(const Api& gl, std::span<const std::shared_ptr<detail::Resource>> shared,
                const detail::Resource& texture);

}  // namespace cugfx::gl
