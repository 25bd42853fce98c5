#pragma once

#include "options.hpp"
#include "scene.hpp"

struct GLFWwindow;

namespace cugfx::demo {

/// A GLFW window. For OpenGL its context is made current.
class Window {
 public:
  /// With `follow_monitor`, the size is scaled for a monitor of high density.
  Window(Api api, Extent size, bool follow_monitor);

  /// Takes in events, and sleeps while the window is minimised. False once it should close.
  [[nodiscard]] bool poll() const;
  /// In pixels.
  [[nodiscard]] Extent extent() const;
  /// How much larger than usual the UI should be, in the window's own units.
  [[nodiscard]] float ui_scale() const;
  /// GLFW's codes for the keys pressed since the last call.
  std::vector<int> take_keys() { return std::exchange(keys_, {}); }
  /// The movement since the last call, while the left button is held.
  std::optional<Drag> take_drag();

  [[nodiscard]] GLFWwindow* native() const { return window_.get(); }

 private:
  struct Library {
    Library();
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::optional<float2> last_position_;
  std::vector<int> keys_;
};

}  // namespace cugfx::demo
