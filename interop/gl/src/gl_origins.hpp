#pragma once

// Where the memory of an OpenGL context's resources comes from, and by which route it reaches CUDA.

#include "gl_session.hpp"

namespace cugfx::gl {

std::shared_ptr<detail::Origin> make_created_origin(GlSession& session, const detail::Description& description,
                                                    const Sharing& sharing);

std::shared_ptr<detail::Origin> make_imported_origin(GlSession& session, const detail::Description& description,
                                                     const Sharing& sharing, const ExternalMemory& memory,
                                                     bool attachment);

/// Shares the application's object. The description has everything but the size, which follows the object's storage.
std::shared_ptr<detail::Resource> share_borrowed(GlSession& session, const std::shared_ptr<GlObject>& object,
                                                 const detail::Description& description, const Sharing& sharing);

/// The object behind a shared resource, or null while one of cugfx's own is empty.
const GlObject* object_of(const detail::Resource& resource);

}  // namespace cugfx::gl
