#pragma once

#include <cugfx/internal/window.hpp>

#include "options.hpp"
#include "scene.hpp"

namespace cugfx::demo {

/// Adds the mouse, and what the demo's panel needs to know.
class Window : public detail::Window {
 public:
  /// With `follow_monitor`, the size is scaled for a monitor of high density.
  Window(Api api, Extent size, bool follow_monitor);

  /// Takes in events, and sleeps while the window is minimised. It gives false once the window should close.
  [[nodiscard]] bool poll() const;
  /// Says how much larger than usual the panel should be, in the window's own units.
  [[nodiscard]] float ui_scale() const;
  /// Gives the movement since the last call, while the left button is held.
  std::optional<Drag> take_drag();

 private:
  std::optional<float2> last_position_;
};

}  // namespace cugfx::demo
