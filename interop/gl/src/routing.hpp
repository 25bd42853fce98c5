#pragma once

// Puts an OpenGL object on a route, and on the next one if a driver refuses.

#include "gl_state.hpp"

namespace cugfx::gl {

/// Throws unless both OpenGL and CUDA allow the object to have storage of this description.
void require_limits(const GlState& context, const GlObject& object, const detail::Description& description);

/// Shows CUDA the exported memory that an object lies in, by the external route.
std::unique_ptr<detail::SharedStorage> share_external(GlState& context, const std::shared_ptr<GlObject>& object,
                                                      const detail::Description& description,
                                                      const ExternalMemory& memory, bool attachment);

/// Allocates memory on the external route for an object that has no storage yet. After a refusal the object may have
/// storage all the same, so it cannot be used for another route.
detail::Result<std::unique_ptr<detail::SharedStorage>> share_new_memory(GlState& context,
                                                                        const std::shared_ptr<Importable>& object,
                                                                        const detail::Description& description);

/// Shares an object by the staged route. If the buffer that would keep the copies on the GPU cannot be made, they go
/// through the host, and `route` is changed to say so.
std::unique_ptr<detail::SharedStorage> stage(GlState& context, const std::shared_ptr<GlObject>& object,
                                             const detail::Description& description, RouteInfo& route);

/// The source of an object whose storage OpenGL allocates. CUDA registers such an object if it can, and otherwise it is
/// staged.
class RegisteringSource : public detail::SharedSource {
 protected:
  RegisteringSource(GlState& context, const Sharing& sharing)
      : SharedSource(context.device(), context.weak_from_this()), sharing_(sharing) {}

  [[nodiscard]] const Sharing& sharing() const { return sharing_; }
  /// Enters the context and gives it. It throws if the context has ended.
  [[nodiscard]] std::shared_ptr<GlState> entered(std::string_view name) const;

  /// Sets the route by what is known before CUDA has seen the object.
  void choose(GlState& context, const detail::Description& description, GLenum internal_format,
              const detail::Verdict& registrable = {});
  /// Follows the route that was chosen, or changes it to the staged one if CUDA refuses the object.
  std::unique_ptr<detail::SharedStorage> register_or_stage(GlState& context, const std::shared_ptr<GlObject>& object,
                                                           const detail::Description& description);

 private:
  Sharing sharing_;
};

}  // namespace cugfx::gl
