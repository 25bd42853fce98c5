#pragma once

namespace cugfx::gl {

/// Identifies the OpenGL context that is current on this thread, or is null. It may be called at any time,
/// even after the application's window library has shut down.
const void* current_context();

}  // namespace cugfx::gl
