#include <dlfcn.h>

#include <array>
#include <atomic>

#include <cugfx/internal/gl_api.hpp>

namespace cugfx::gl {

namespace {

using Query = void* (*)();

/// A window system's function that gives the current context, from a library that the application has loaded. The
/// library is never closed, so that this function and OpenGL's own stay callable.
struct WindowSystem {
  const char* library;
  const char* function;
  std::atomic<Query> query{};

  [[nodiscard]] void* current() const {
    const Query known = query;
    return known == nullptr ? nullptr : known();
  }

  void look_up() {
    if (query != nullptr) return;
    if (void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD))
      query = reinterpret_cast<Query>(dlsym(handle, function));
  }
};

}  // namespace

const void* current_context() {
  static std::array<WindowSystem, 3> systems{{{"libEGL.so.1", "eglGetCurrentContext"},
                                              {"libGLX.so.0", "glXGetCurrentContext"},
                                              {"libGL.so.1", "glXGetCurrentContext"}}};
  for (const WindowSystem& system : systems) {
    if (void* context = system.current()) return context;
  }
  for (WindowSystem& system : systems) {
    system.look_up();
    if (void* context = system.current()) return context;
  }
  return nullptr;
}

}  // namespace cugfx::gl
