#pragma once

#include "objects/blitter.hpp"

namespace cugfx::gl {

/// A renderbuffer that is borrowed from the application. cugfx never makes one itself.
class GlRenderbuffer final : public GlObject {
 public:
  GlRenderbuffer(const Api& gl, GLuint id, std::string name) : GlObject(gl, GL_RENDERBUFFER, id, std::move(name)) {}

  [[nodiscard]] GlStorage storage() const override;
  void require_resizable(const detail::Description& description) const override;
  void allocate(const detail::Description& description, GLenum internal_format) const override;
  void clear(const detail::Description& description) const override;
  void copy(const detail::Description& description, const detail::Piece& piece, Linear linear,
            detail::Toward toward) const override;

 private:
  [[nodiscard]] Binding bind() const {
    return {gl(), gl().BindRenderbuffer, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, id()};
  }

  mutable std::unique_ptr<Blitter> blitter_;
};

}  // namespace cugfx::gl
