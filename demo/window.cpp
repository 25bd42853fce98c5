#include "window.hpp"

#include <GLFW/glfw3.h>

#include <utility>

namespace cugfx::demo {

Window::Window(Api api, Extent size, bool follow_monitor)
    : detail::Window({.size = size,
                      .opengl = api == Api::gl,
                      .follow_monitor = follow_monitor,
                      .remedy = "--headless needs none"}) {}

float Window::ui_scale() const {
  float density = 1;
  int width = 0;
  glfwGetWindowContentScale(native(), &density, nullptr);
  glfwGetWindowSize(native(), &width, nullptr);
  // Where the window's units are not pixels, the system has done the scaling.
  return extent().empty() ? 1 : density * static_cast<float>(width) / static_cast<float>(extent().width);
}

bool Window::poll() const {
  for (poll_events(); !should_close(); glfwWaitEvents()) {
    if (!is_minimised()) return true;
  }
  return false;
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
