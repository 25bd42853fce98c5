#pragma once

#include <cugfx/internal/gl_api.hpp>

namespace cugfx::gl {

/// Whole rows of one slice of a texture's level.
struct TextureRows {
  GLuint texture;
  GLenum target;

  Format format;
  int level;
  Box box;
};

/// OpenGL ES attaches or copies a level of a mutable texture only if every level in its range exists. For a scope, this
/// narrows the range to the levels up to the one given. It does nothing on desktop OpenGL.
class CompleteUpTo {
 public:
  CompleteUpTo(const Api& gl, GLuint texture, GLenum target, int level);
  ~CompleteUpTo();
  CompleteUpTo(const CompleteUpTo&) = delete;
  CompleteUpTo& operator=(const CompleteUpTo&) = delete;

  [[nodiscard]] bool has_narrowed() const { return needed_; }

 private:
  void swap_range();

  const Api& gl_;
  GLuint texture_;
  GLenum target_;
  std::pair<GLint, GLint> range_;
  bool needed_ = false;
};

/// Reads tightly packed rows on OpenGL ES, which has no `glGetTexImage`. `place` is an offset in the buffer or, if that
/// is 0, an address in client memory.
void read_embedded(const Api& gl, const TextureRows& rows, GLuint buffer, void* place);

}  // namespace cugfx::gl
