#pragma once

#include <cugfx/internal/gl_api.hpp>
#include <cugfx/testing/gl_device.hpp>

namespace cugfx::testing {

/// Loads the functions of the OpenGL context that is current.
inline gl::Api current_gl() { return gl::Api::load(GlDevice::get_proc_address); }

}  // namespace cugfx::testing
