#pragma once

#include "gl_state.hpp"

namespace cugfx::gl {

std::string_view conversion_obstacle(const detail::Description& description, GLenum internal_format);
/// Throws unless OpenGL and CUDA both allow the object this description.
void require_limits(const GlState& context, const GlObject& object, const detail::Description& description);

/// For objects whose storage OpenGL allocates, which are registered or else staged.
class RegisteringSource : public detail::SharedSource {
 protected:
  RegisteringSource(GlState& context, const Sharing& sharing)
      : SharedSource(context.device(), context.weak_from_this()), sharing_(sharing) {}

  [[nodiscard]] const Sharing& sharing() const { return sharing_; }
  [[nodiscard]] std::shared_ptr<GlState> entered(std::string_view name) const;
  void choose(GlState& context, const detail::Description& description, GLenum internal_format,
              std::string_view obstacle = {});
  std::unique_ptr<detail::SharedStorage> register_or_stage(GlState& context, const std::shared_ptr<GlObject>& object,
                                                           const detail::Description& description);

 private:
  Sharing sharing_;
};

}  // namespace cugfx::gl
