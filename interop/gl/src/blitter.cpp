#include "blitter.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::Piece;
using detail::Toward;

namespace {

class SwitchedOff {
 public:
  SwitchedOff(const Api& gl, GLenum capability)
      : gl_(gl), capability_(capability), was_on_(gl.IsEnabled(capability) == GL_TRUE) {
    if (was_on_) set(gl.Disable, gl.Disablei);
  }
  ~SwitchedOff() {
    if (was_on_) set(gl_.Enable, gl_.Enablei);
  }
  SwitchedOff(const SwitchedOff&) = delete;
  SwitchedOff& operator=(const SwitchedOff&) = delete;

 private:
  /// Each viewport has a scissor test, and a blit heeds only the first.
  void set(PFNGLENABLEPROC all, PFNGLENABLEIPROC one) const {
    capability_ == GL_SCISSOR_TEST&& gl_.ARB_viewport_array != 0 ? one(capability_, 0) : all(capability_);
  }

  const Api& gl_;
  GLenum capability_;
  bool was_on_;
};

Piece in_proxy(Piece slice) {
  slice.level = 0;
  slice.box.offset.z = 0;
  return slice;
}

}  // namespace

Blitter::Blitter(const Api& gl, const Description& description, GLenum internal_format)
    : gl_(gl),
      description_(detail::describe(
          {.extent = description.extent, .format = description.texel_format(), .name = description.name})),
      proxy_(gl, description_),
      source_(gl, gl.GenFramebuffers, gl.DeleteFramebuffers),
      destination_(gl, gl.GenFramebuffers, gl.DeleteFramebuffers) {
  proxy_.allocate(description_, internal_format);
  proxy_.require_storage(description_);
}

void Blitter::fit(std::unique_ptr<Blitter>& blitter, const Api& gl, const Description& description,
                  GLenum internal_format) {
  if (!blitter || blitter->description_.extent != description.extent)
    blitter = std::make_unique<Blitter>(gl, description, internal_format);
}

void Blitter::read(const Piece& piece, Linear linear, const Attach& attach) const {
  // Where OpenGL reads only whole levels, the proxy must be complete for the first piece.
  if (piece.box.offset.y == 0) blit({.box = {{}, description_.extent}}, Toward::linear, attach);
  proxy_.copy(description_, piece, linear, Toward::linear);
}

void Blitter::write(const Piece& piece, Linear linear, const Attach& attach) const {
  for (const Piece& slice : slices_of(piece)) {
    proxy_.write(description_, in_proxy(slice), linear);
    blit(slice, Toward::image, attach);
  }
}

void Blitter::blit(const Piece& slice, Toward toward, const Attach& attach) const {
  const bool depth = format_info(description_.texel_format()).has_depth();
  const GLenum attachment = depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
  const GLenum real = toward == Toward::image ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
  const Binding reading(gl_, gl_.BindFramebuffer, GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, source_);
  const Binding drawing(gl_, gl_.BindFramebuffer, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING, destination_);
  const SwitchedOff scissor(gl_, GL_SCISSOR_TEST);
  const SwitchedOff discard(gl_, GL_RASTERIZER_DISCARD);
  const SwitchedOff srgb(gl_, GL_FRAMEBUFFER_SRGB);
  attach(real, attachment, static_cast<int>(slice.box.offset.z));
  proxy_.attach(toward == Toward::image ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER, attachment, 0, 0);
  gl_.ReadBuffer(depth ? GL_NONE : attachment);
  gl_.DrawBuffer(depth ? GL_NONE : attachment);
  const auto width = static_cast<GLint>(slice.box.extent.width);
  const auto first = static_cast<GLint>(slice.box.offset.y);
  const GLint end = first + static_cast<GLint>(slice.box.extent.height);
  gl_.BlitFramebuffer(0, first, width, end, 0, first, width, end, depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
  // An attachment would keep the application's object alive.
  gl_.FramebufferRenderbuffer(real, attachment, GL_RENDERBUFFER, 0);
}

}  // namespace cugfx::gl
