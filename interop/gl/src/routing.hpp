#pragma once

// The textures and buffers that cugfx makes, in new memory or in memory that was exported.

#include "gl_state.hpp"

namespace cugfx::gl {

GLenum own_format(const detail::Description& description);
/// It has no storage yet.
std::shared_ptr<Importable> make_object(const GlState& context, const detail::Description& description);

/// What keeps any memory from the external route for such a resource, if anything.
std::string external_obstacle(GlState& context, const detail::Description& description,
                              const ExternalMemory& place = {.dedicated = true});
std::unique_ptr<detail::SharedStorage> share_external(GlState& context, const std::shared_ptr<GlObject>& object,
                                                      const detail::Description& description,
                                                      const ExternalMemory& memory, bool attachment);
/// Gives the object new memory on the external route.
std::unique_ptr<detail::SharedStorage> share_new_memory(GlState& context, const std::shared_ptr<Importable>& object,
                                                        const detail::Description& description);
/// Whether an error of `share_new_memory` leaves hope for another route.
bool is_refusal_of_route(const Error& error);

}  // namespace cugfx::gl
