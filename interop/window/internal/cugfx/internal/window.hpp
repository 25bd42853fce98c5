#pragma once

// The window that the demo and the Python package share.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <cugfx/testing/pixels.hpp>

struct GLFWwindow;

namespace cugfx::detail {

struct WindowDesc {
  std::string title = "cugfx";
  Extent size;
  /// If set, the window gets an OpenGL 3.3 context, which is made current.
  bool opengl = true;
  bool visible = true;
  /// If set, the size is scaled for a monitor of high density.
  bool follow_monitor = false;
  /// The name or path of GLFW's library. The first window's is kept for the whole process.
  std::string library = "libglfw.so.3";
  /// This ends the message if no window can be opened, and says how to do without one.
  std::string remedy;
};

/// Owns a GLFW window, which Escape asks to close. One thread must make and use all windows.
class Window {
 public:
  explicit Window(const WindowDesc& desc);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Takes in the events of all windows.
  static void poll_events();

  [[nodiscard]] bool should_close() const;
  [[nodiscard]] bool is_minimised() const;
  /// Gives the size in pixels.
  [[nodiscard]] Extent extent() const;
  /// Gives GLFW's codes for the keys pressed since the last call.
  std::vector<int> take_keys() { return std::exchange(keys_, {}); }
  /// Tells whether the system has asked for the contents to be drawn again since the last call.
  bool take_damage() { return std::exchange(is_damaged_, false); }
  void hide() const;

  void make_current() const;
  /// Shows what OpenGL has drawn, and waits for the monitor only if `vsync` is set.
  void swap_buffers(bool vsync) const;

  [[nodiscard]] GLFWwindow* native() const { return window_.get(); }

 private:
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_{nullptr, nullptr};
  std::vector<int> keys_;
  bool is_damaged_ = false;
  /// This is -1 until the first swap.
  mutable int swap_interval_ = -1;
};

/// Puts the rows that OpenGL reads from a framebuffer, which start at the bottom, in a picture's order.
void turn_upside_down(testing::Pixels& pixels);

}  // namespace cugfx::detail
