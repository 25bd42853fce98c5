#pragma once

#include "gl_state.hpp"

namespace cugfx::gl {

/// Shares the application's object. The description has everything but the size, which follows the object's storage.
std::shared_ptr<detail::Resource> share_borrowed(GlState& context, const std::shared_ptr<GlObject>& object,
                                                 const detail::Description& description, const Sharing& sharing);

/// The object behind a shared resource, or null while one of cugfx's own is empty.
const GlObject* object_of(const detail::Resource& resource);

}  // namespace cugfx::gl
