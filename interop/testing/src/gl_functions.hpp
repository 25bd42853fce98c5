#pragma once

#include <cugfx/testing/gl_device.hpp>

#include "gl_api.hpp"

namespace cugfx::testing {

/// Of the context that is current.
inline gl::Api current_gl() { return gl::Api::load(GlDevice::get_proc_address); }

}  // namespace cugfx::testing
