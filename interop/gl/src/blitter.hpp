#pragma once

#include <functional>

#include "gl_texture.hpp"

namespace cugfx::gl {

/// Copies by way of a 2D texture and a blit. That is how to reach a renderbuffer, and to write depth while keeping
/// stencil.
class Blitter {
 public:
  /// Attaches a slice of the real object to a bound framebuffer.
  using Attach = std::function<void(GLenum framebuffer, GLenum attachment, int slice)>;

  Blitter(const Api& gl, const detail::Description& description, GLenum internal_format);
  /// Makes one, unless that one has the description's size.
  static void fit(std::unique_ptr<Blitter>& blitter, const Api& gl, const detail::Description& description,
                  GLenum internal_format);

  void read(const detail::Piece& piece, Linear linear, const Attach& attach) const;
  void write(const detail::Piece& piece, Linear linear, const Attach& attach) const;

 private:
  void blit(const detail::Piece& slice, detail::Toward toward, const Attach& attach) const;

  const Api& gl_;
  detail::Description description_;
  GlTexture proxy_;
  OwnedName source_;
  OwnedName destination_;
};

}  // namespace cugfx::gl
