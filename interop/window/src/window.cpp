#include <GLFW/glfw3.h>

#include <algorithm>

#include <cugfx/internal/result.hpp>
#include <cugfx/internal/system_library.hpp>
#include <cugfx/internal/window.hpp>

#define CUGFX_GLFW(name) glfw->find<decltype(&glfw##name)>("glfw" #name)

namespace cugfx::detail {

namespace {

/// GLFW needs X11's libraries, which a server may lack, so it is opened only for a window. It is never shut down.
const SystemLibrary* glfw = nullptr;

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(CUGFX_GLFW(GetWindowUserPointer)(window)); }

[[noreturn]] void refuse_window(const WindowDesc& desc, std::string_view cause) {
  fail(ErrorCode::no_context, {}, "cannot open a window (", cause, "); ", desc.remedy);
}

[[noreturn]] void refuse_window(const WindowDesc& desc) {
  const char* cause = nullptr;
  CUGFX_GLFW(GetError)(&cause);
  refuse_window(desc, cause != nullptr ? cause : "no reason given");
}

void start_glfw(const WindowDesc& desc) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr)
    refuse_window(desc, "there is no display");
  const auto opened = unless_refused({ErrorCode::no_context}, [&] {
    static const SystemLibrary library(desc.library.c_str(), ErrorCode::no_context);
    glfw = &library;
  });
  if (!opened) refuse_window(desc, desc.library + " is not installed, or X11's library is not");
  if (CUGFX_GLFW(Init)() == GLFW_FALSE) refuse_window(desc);
}

}  // namespace

Window::Window(const WindowDesc& desc) {
  start_glfw(desc);
  const auto hint = CUGFX_GLFW(WindowHint);
  hint(GLFW_CLIENT_API, desc.opengl ? GLFW_OPENGL_API : GLFW_NO_API);
  hint(GLFW_VISIBLE, desc.visible ? GLFW_TRUE : GLFW_FALSE);
  hint(GLFW_SCALE_TO_MONITOR, desc.follow_monitor ? GLFW_TRUE : GLFW_FALSE);
  hint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  hint(GLFW_CONTEXT_VERSION_MINOR, 3);
  hint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_ = {CUGFX_GLFW(CreateWindow)(static_cast<int>(desc.size.width), static_cast<int>(desc.size.height),
                                      desc.title.c_str(), nullptr, nullptr),
             CUGFX_GLFW(DestroyWindow)};
  if (!window_) refuse_window(desc);
  const GLFWkeyfun on_key = [](GLFWwindow* window, int key, int /*scan_code*/, int action, int /*modifiers*/) {
    if (action != GLFW_PRESS) return;
    if (key == GLFW_KEY_ESCAPE) CUGFX_GLFW(SetWindowShouldClose)(window, GLFW_TRUE);
    owner_of(window).keys_.push_back(key);
  };
  const GLFWwindowrefreshfun on_damage = [](GLFWwindow* window) { owner_of(window).is_damaged_ = true; };
  CUGFX_GLFW(SetWindowUserPointer)(native(), this);
  CUGFX_GLFW(SetKeyCallback)(native(), on_key);
  CUGFX_GLFW(SetWindowRefreshCallback)(native(), on_damage);
  if (desc.opengl) make_current();
}

void Window::poll_events() { CUGFX_GLFW(PollEvents)(); }

bool Window::should_close() const { return CUGFX_GLFW(WindowShouldClose)(native()) == GLFW_TRUE; }

bool Window::is_minimised() const {
  return extent().empty() || CUGFX_GLFW(GetWindowAttrib)(native(), GLFW_ICONIFIED) == GLFW_TRUE;
}

Extent Window::extent() const {
  int width = 0;
  int height = 0;
  CUGFX_GLFW(GetFramebufferSize)(native(), &width, &height);
  return {width, height};
}

void Window::hide() const { CUGFX_GLFW(HideWindow)(native()); }

void Window::make_current() const { CUGFX_GLFW(MakeContextCurrent)(native()); }

void Window::swap_buffers(bool vsync) const {
  const int interval = vsync ? 1 : 0;
  if (std::exchange(swap_interval_, interval) != interval) CUGFX_GLFW(SwapInterval)(interval);
  CUGFX_GLFW(SwapBuffers)(native());
}

void turn_upside_down(testing::Pixels& pixels) {
  const std::size_t pitch = pixels.extent.width * texel_size(pixels.format);
  const auto row = [&](std::size_t y) { return std::span(pixels.bytes).subspan(y * pitch, pitch); };
  for (std::size_t y = 0; y < pixels.extent.height / 2; ++y)
    std::ranges::swap_ranges(row(y), row(pixels.extent.height - 1 - y));
}

}  // namespace cugfx::detail
