#pragma once

#include <cugfx/context.hpp>

#include "screenshot.hpp"
#include "window.hpp"

struct ImDrawData;

namespace cugfx::demo {

/// The demo's renderer for one graphics API. It draws the shared image and the UI, to a window or off screen.
class Presenter {
 public:
  Presenter() = default;
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  virtual ~Presenter() = default;

  virtual Context& context() = 0;
  /// What the scene draws into. It is stretched over the target.
  virtual Image& image() = 0;

  /// Call it before each frame of Dear ImGui.
  virtual void prepare_ui() = 0;
  /// `ui` may be null.
  virtual void present(Extent extent, ImDrawData* ui) = 0;
  /// Draws the same off screen, and reads it back.
  virtual Screenshot capture(Extent extent, ImDrawData* ui) = 0;

 protected:
  static ImageDesc image_desc() { return {.extent = {1, 1}, .format = Format::rgba8_srgb, .name = "picture"}; }
};

/// With no window, they draw off screen. A Dear ImGui context must outlive them.
std::unique_ptr<Presenter> make_gl_presenter(const Window* window, Executor executor);
std::unique_ptr<Presenter> make_vulkan_presenter(const Window* window, Executor executor);

}  // namespace cugfx::demo
