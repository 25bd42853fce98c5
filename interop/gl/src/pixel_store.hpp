#pragma once

#include <array>

#include "gl_api.hpp"

namespace cugfx::gl {

/// For a scope, makes pixel transfers in one direction use tightly packed rows, in a buffer or else in client memory.
class TightPixelStore {
 public:
  struct Direction {
    GLenum buffer_target;
    GLenum buffer_binding;
    /// The alignment, then the settings whose neutral value is 0.
    std::array<GLenum, 7> settings;
  };

  static constexpr Direction pack{GL_PIXEL_PACK_BUFFER,
                                  GL_PIXEL_PACK_BUFFER_BINDING,
                                  {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
                                   GL_PACK_SWAP_BYTES, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES}};
  static constexpr Direction unpack{
      GL_PIXEL_UNPACK_BUFFER,
      GL_PIXEL_UNPACK_BUFFER_BINDING,
      {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES,
       GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES}};

  TightPixelStore(const Api& gl, const Direction& direction, GLuint buffer)
      : gl_(gl),
        direction_(direction),
        buffer_(gl, gl.BindBuffer, direction.buffer_target, direction.buffer_binding, buffer) {
    for (std::size_t i = 0; i < saved_.size(); ++i) {
      gl.GetIntegerv(direction.settings[i], &saved_[i]);
      gl.PixelStorei(direction.settings[i], i == 0 ? 1 : 0);
    }
  }

  ~TightPixelStore() {
    for (std::size_t i = 0; i < saved_.size(); ++i) gl_.PixelStorei(direction_.settings[i], saved_[i]);
  }

  TightPixelStore(const TightPixelStore&) = delete;
  TightPixelStore& operator=(const TightPixelStore&) = delete;

 private:
  const Api& gl_;
  const Direction& direction_;
  Binding buffer_;
  std::array<GLint, 7> saved_{};
};

}  // namespace cugfx::gl
