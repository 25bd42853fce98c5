#pragma once

// The memory of an OpenGL context's resources comes from one of three places: the application's own objects, new
// allocations, or memory that Vulkan has exported.

#include "gl_state.hpp"

namespace cugfx::gl {

/// Shares the application's object. The description has everything but the size, which follows the object's storage.
std::shared_ptr<detail::Resource> share_borrowed(GlState& context, const std::shared_ptr<GlObject>& object,
                                                 const detail::Description& description, const Sharing& sharing);

/// Gives the source of a texture or buffer that cugfx allocates.
std::shared_ptr<detail::MemorySource> make_created_source(GlState& context, const detail::Description& description,
                                                          const Sharing& sharing);

/// Makes a texture or buffer in memory that the application has exported from Vulkan.
std::shared_ptr<detail::Resource> share_imported(GlState& context, const detail::Description& description,
                                                 const Sharing& sharing, const ExternalMemory& memory, bool attachment);

/// Gives the object behind a shared resource, or null while one of cugfx's own is empty.
const GlObject* object_of(const detail::Resource& resource);

}  // namespace cugfx::gl
