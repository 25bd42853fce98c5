#pragma once

#include "window.hpp"

struct ImDrawData;

namespace cugfx::demo {

/// What the panel and the keys change.
struct Controls {
  Choices choices;
  bool vsync = true;
  bool paused = false;
  bool time_passes = false;
  /// These two are for one frame.
  bool step = false;
  bool screenshot = false;
};

/// What the panel says of the frame.
struct Status {
  std::vector<std::pair<const char*, std::string>> facts;
  /// Why the last choice was refused.
  std::string notice;
  float frame_ms = 0;
  /// The host's time in `run`.
  float run_us = 0;
  std::uint64_t updates = 0;
  std::uint64_t builds = 0;
  std::vector<PassTime> pass_times;
};

/// The Dear ImGui context, the demo's one panel, and its keys.
class Ui {
 public:
  /// With no window, it takes no input.
  explicit Ui(const Window* window);
  ~Ui();
  Ui(const Ui&) = delete;
  Ui& operator=(const Ui&) = delete;

  /// The sliders set their parameters. The result is valid until the next call.
  ImDrawData* draw(Extent extent, Controls& controls, const Status& status, std::span<const Slider> sliders);
  static void press(int key, Controls& controls);
  [[nodiscard]] static bool has_mouse();

 private:
  void draw_times(const Status& status);

  const Window* window_;
  float scale_;
  std::array<float, 120> frame_ms_{};
  std::array<float, 120> run_us_{};
  std::size_t frames_ = 0;
};

}  // namespace cugfx::demo
