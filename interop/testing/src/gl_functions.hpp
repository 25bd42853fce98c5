#pragma once

#include <cugfx/testing/gl_device.hpp>

#include "gl_api.hpp"

namespace cugfx::testing {

/// Of the context that is current.
inline gl::Api current_gl() {
  gl::Api api{};
  api.context = gl::current_context();
  if (api.context == nullptr) throw Error(ErrorCode::no_context, {}, "no OpenGL context is current on this thread");
  gladLoadGLContext(&api, GlDevice::get_proc_address);
  return api;
}

}  // namespace cugfx::testing
