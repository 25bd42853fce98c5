#pragma once

#include "gl_session.hpp"

namespace cugfx::gl {

std::string_view conversion_obstacle(const detail::Description& description, GLenum internal_format);
/// Throws unless OpenGL and CUDA both allow the object this description.
void require_limits(const GlSession& session, const GlObject& object, const detail::Description& description);

/// For objects whose storage OpenGL allocates, which are registered or else staged.
class RegisteringOrigin : public detail::SharedOrigin {
 protected:
  RegisteringOrigin(GlSession& session, const Sharing& sharing)
      : SharedOrigin(session.device(), session.weak_from_this()), sharing_(sharing) {}

  [[nodiscard]] const Sharing& sharing() const { return sharing_; }
  [[nodiscard]] std::shared_ptr<GlSession> entered(std::string_view name) const;
  void choose(GlSession& session, const detail::Description& description, GLenum internal_format,
              std::string_view obstacle = {});
  std::unique_ptr<detail::Link> register_or_stage(GlSession& session, const std::shared_ptr<GlObject>& object,
                                                  const detail::Description& description);

 private:
  Sharing sharing_;
};

}  // namespace cugfx::gl
