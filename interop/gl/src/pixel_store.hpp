#pragma once

#include <glad/gl.h>

#include <array>

namespace cugfx::gl {

/// For a scope, makes 2D pixel transfers in one direction use tightly packed client memory.
class TightPixelStore {
 public:
  struct Direction {
    GLenum buffer_target;
    GLenum buffer_binding;
    /// The alignment, then the settings whose neutral value is 0.
    std::array<GLenum, 5> settings;
  };

  static constexpr Direction pack{
      GL_PIXEL_PACK_BUFFER,
      GL_PIXEL_PACK_BUFFER_BINDING,
      {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES}};
  static constexpr Direction unpack{
      GL_PIXEL_UNPACK_BUFFER,
      GL_PIXEL_UNPACK_BUFFER_BINDING,
      {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES}};

  TightPixelStore(const GladGLContext& gl, const Direction& direction) : gl_(gl), direction_(direction) {
    gl.GetIntegerv(direction.buffer_binding, &buffer_);
    gl.BindBuffer(direction.buffer_target, 0);
    for (std::size_t i = 0; i < saved_.size(); ++i) {
      gl.GetIntegerv(direction.settings[i], &saved_[i]);
      gl.PixelStorei(direction.settings[i], i == 0 ? 1 : 0);
    }
  }

  ~TightPixelStore() {
    for (std::size_t i = 0; i < saved_.size(); ++i) gl_.PixelStorei(direction_.settings[i], saved_[i]);
    gl_.BindBuffer(direction_.buffer_target, static_cast<GLuint>(buffer_));
  }

  TightPixelStore(const TightPixelStore&) = delete;
  TightPixelStore& operator=(const TightPixelStore&) = delete;

 private:
  const GladGLContext& gl_;
  const Direction& direction_;
  GLint buffer_ = 0;
  std::array<GLint, 5> saved_{};
};

}  // namespace cugfx::gl
