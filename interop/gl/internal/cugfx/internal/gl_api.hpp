#pragma once

// How cugfx calls OpenGL in the application's context: the table of functions, a check of which context is current, and
// small classes that restore the application's state or delete an object at the end of a scope.

#include <glad/gl.h>

#include <utility>

#include <cugfx/gl.hpp>

namespace cugfx::gl {

/// Identifies the OpenGL context that is current on this thread, or gives null if there is none. It may be called at
/// any time, even after the application's window library has shut down.
const void* current_context();

/// The functions and extensions of the OpenGL context that cugfx has borrowed from the application.
struct Api : GladGLContext {
  const void* context = nullptr;
  /// This is `glPixelTransferf`. It is null unless the context has the compatibility profile.
  void (*pixel_transfer)(GLenum setting, GLfloat value) = nullptr;

  /// Loads every function, for the context that is current. Throws if there is none, or it is too old.
  static Api load(const Loader& loader);

  [[nodiscard]] bool is_current() const { return current_context() == context; }
  [[nodiscard]] GLint integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
  }
};

/// Binds an object for a scope.
class Binding {
 public:
  using Bind = void (*)(GLenum target, GLuint name);

  Binding(const Api& gl, Bind bind, GLenum target, GLenum query, GLuint name)
      : bind_(bind), target_(target), previous_(static_cast<GLuint>(gl.integer(query))) {
    bind(target, name);
  }
  ~Binding() { bind_(target_, previous_); }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

 private:
  Bind bind_;
  GLenum target_;
  GLuint previous_;
};

/// Switches a capability off for a scope.
class SwitchedOff {
 public:
  SwitchedOff(const Api& gl, GLenum capability);
  ~SwitchedOff();
  SwitchedOff(const SwitchedOff&) = delete;
  SwitchedOff& operator=(const SwitchedOff&) = delete;

 private:
  void set(PFNGLENABLEPROC all, PFNGLENABLEIPROC one) const;

  const Api& gl_;
  GLenum capability_;
  bool was_on_;
};

/// Whether OpenGL may now be discarding blits, because the application has begun conditional rendering.
bool may_discard_blits(const Api& gl);

/// Owns the name of one OpenGL object, and deletes the object at the end. The name 0 stands for none.
class OwnedName {
 public:
  using Make = void (*)(GLsizei, GLuint*);
  using Delete = void (*)(GLsizei, const GLuint*);

  OwnedName() = default;
  OwnedName(const Api& gl, Make make, Delete remove) : gl_(&gl), remove_(remove) { make(1, &name_); }
  OwnedName(OwnedName&& other) noexcept
      : gl_(other.gl_), remove_(other.remove_), name_(std::exchange(other.name_, 0)) {}
  OwnedName& operator=(OwnedName&& other) noexcept {
    std::swap(gl_, other.gl_);
    std::swap(remove_, other.remove_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~OwnedName() {
    // In another context the same name would belong to another object. This one is then left to end with its context.
    if (name_ != 0 && gl_->is_current()) remove_(1, &name_);
  }

  operator GLuint() const { return name_; }

 private:
  const Api* gl_ = nullptr;
  Delete remove_ = nullptr;
  GLuint name_ = 0;
};

}  // namespace cugfx::gl
