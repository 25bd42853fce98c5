#include <optional>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/gl_api.hpp>

namespace cugfx::gl {

using detail::fail;

Api Api::load(const Loader& loader) {
  Api gl{};
  gl.context = current_context();
  if (gl.context == nullptr) fail(ErrorCode::no_context, {}, "no OpenGL context is current on this thread");
  const auto get = [](void* erased, const char* name) { return (*static_cast<const Loader*>(erased))(name); };
  gladLoadGLContextUserPtr(&gl, get, const_cast<Loader*>(&loader));
  const bool embedded =
      gl.VERSION_1_0 != 0 &&
      std::string_view(reinterpret_cast<const char*>(gl.GetString(GL_VERSION))).starts_with("OpenGL ES");
  if (gl.VERSION_3_3 == 0 || embedded) fail(ErrorCode::opengl, {}, "cugfx needs desktop OpenGL 3.3 or later");
  if ((gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0)
    gl.pixel_transfer = reinterpret_cast<decltype(pixel_transfer)>(loader("glPixelTransferf"));
  return gl;
}

SwitchedOff::SwitchedOff(const Api& gl, GLenum capability)
    : gl_(gl), capability_(capability), was_on_(gl.IsEnabled(capability) == GL_TRUE) {
  if (was_on_) set(gl.Disable, gl.Disablei);
}

SwitchedOff::~SwitchedOff() {
  if (was_on_) set(gl_.Enable, gl_.Enablei);
}

/// Each viewport has its own scissor test. A blit heeds only the first, so the others are left as they are.
void SwitchedOff::set(PFNGLENABLEPROC all, PFNGLENABLEIPROC one) const {
  if (capability_ == GL_SCISSOR_TEST && gl_.ARB_viewport_array != 0) {
    one(capability_, 0);
  } else {
    all(capability_);
  }
}

/// OpenGL cannot be asked whether conditional rendering is active, but it refuses to begin it a second time.
bool may_discard_blits(const Api& gl) {
  std::optional<SwitchedOff> quiet;
  if (gl.KHR_debug != 0) quiet.emplace(gl, GL_DEBUG_OUTPUT);
  const OwnedName query(gl, gl.GenQueries, gl.DeleteQueries);
  gl.GetError();
  gl.BeginQuery(GL_SAMPLES_PASSED, query);
  if (gl.GetError() != GL_NO_ERROR) return true;
  gl.EndQuery(GL_SAMPLES_PASSED);
  gl.BeginConditionalRender(query, GL_QUERY_NO_WAIT);
  if (gl.GetError() != GL_NO_ERROR) return true;
  gl.EndConditionalRender();
  return false;
}

}  // namespace cugfx::gl
