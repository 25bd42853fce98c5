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

Window::Window(Api api, Extent size, bool follow_monitor) : window_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CLIENT_API, api == Api::gl ? GLFW_OPENGL_API : GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, follow_monitor ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_.reset(
      glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), "cugfx", nullptr, nullptr));
  if (!window_) refuse_window();
  glfwSetWindowUserPointer(native(), this);
  glfwSetKeyCallback(native(), [](GLFWwindow* window, int key, int /*scan_code*/, int action, int /*modifiers*/) {
    if (action != GLFW_PRESS) return;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, GLFW_TRUE);
    static_cast<Window*>(glfwGetWindowUserPointer(window))->keys_.push_back(key);
  });
  if (api == Api::gl) glfwMakeContextCurrent(native());
}

float Window::ui_scale() const {
  float density = 1;
  int width = 0;
  glfwGetWindowContentScale(native(), &density, nullptr);
  glfwGetWindowSize(native(), &width, nullptr);
  // Where the window's units are not pixels, the system has done the scaling.
  return extent().empty() ? 1 : density * static_cast<float>(width) / static_cast<float>(extent().width);
}

bool Window::poll() const {
  for (glfwPollEvents(); glfwWindowShouldClose(native()) == GLFW_FALSE; glfwWaitEvents()) {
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
