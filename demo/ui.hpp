#pragma once

#include "scene.hpp"
#include "window.hpp"

struct ImDrawData;

namespace cugfx::demo {

/// What the panel says of the frame.
struct Status {
  std::vector<std::pair<const char*, std::string>> facts;
  float frame_ms = 0;
  /// The host's time in `run`.
  float run_us = 0;
};

/// The Dear ImGui context and the demo's one panel.
class Ui {
 public:
  /// With no window, it takes no input.
  explicit Ui(const Window* window);
  ~Ui();
  Ui(const Ui&) = delete;
  Ui& operator=(const Ui&) = delete;

  /// The sliders set their parameters. The result is valid until the next call.
  ImDrawData* draw(Extent extent, const Status& status, std::span<const Slider> sliders);
  [[nodiscard]] static bool has_mouse();

 private:
  void draw_times(const Status& status);

  const Window* window_;
  std::array<float, 120> frame_ms_{};
  std::array<float, 120> run_us_{};
  std::size_t frames_ = 0;
};

}  // namespace cugfx::demo
