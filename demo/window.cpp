#include "window.hpp"

#include <GLFW/glfw3.h>

#include <utility>

namespace cugfx::demo {

namespace {

[[noreturn]] void refuse_window() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw std::runtime_error(std::string("cannot open a window (") + (cause != nullptr ? cause : "no reason given") +
                           "); --headless needs none");
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE) refuse_window();
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(Api api, Extent size) : window_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CLIENT_API, api == Api::gl ? GLFW_OPENGL_API : GLFW_NO_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_.reset(
      glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), "cugfx", nullptr, nullptr));
  if (!window_) refuse_window();
  // So that a key pressed and let go within one frame is seen.
  glfwSetInputMode(native(), GLFW_STICKY_KEYS, GLFW_TRUE);
  if (api != Api::gl) return;
  glfwMakeContextCurrent(native());
  glfwSwapInterval(1);
}

bool Window::poll() {
  const auto closing = [this] {
    return glfwWindowShouldClose(native()) == GLFW_TRUE || glfwGetKey(native(), GLFW_KEY_ESCAPE) == GLFW_PRESS;
  };
  for (glfwPollEvents(); !closing(); glfwWaitEvents()) {
    if (!extent().empty() && glfwGetWindowAttrib(native(), GLFW_ICONIFIED) == GLFW_FALSE) return true;
  }
  return false;
}

Extent Window::extent() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(native(), &width, &height);
  return {width, height};
}

std::optional<Drag> Window::take_drag() {
  if (glfwGetMouseButton(native(), GLFW_MOUSE_BUTTON_LEFT) != GLFW_PRESS) {
    last_position_.reset();
    return std::nullopt;
  }
  double x = 0;
  double y = 0;
  int width = 0;
  int height = 0;
  glfwGetCursorPos(native(), &x, &y);
  glfwGetWindowSize(native(), &width, &height);
  const float2 now{static_cast<float>(x / std::max(width, 1)), static_cast<float>(y / std::max(height, 1))};
  const float2 before = std::exchange(last_position_, now).value_or(now);
  return Drag{now, {now.x - before.x, now.y - before.y}};
}

}  // namespace cugfx::demo
