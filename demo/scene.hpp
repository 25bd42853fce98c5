#pragma once

#include <cugfx/runner.hpp>

namespace cugfx::demo {

/// The mouse while its button is held, from (0, 0) at the top left to (1, 1).
struct Drag {
  float2 position;
  float2 movement;
};

struct Moment {
  double time = 0;
  float step = 0;
  std::optional<Drag> drag;
};

struct Slider {
  const char* label;
  Param<float> value;
  float least;
  float most;
};

/// A graph that draws into an image. It knows nothing of the graphics API or the executor.
struct Scene {
  Graph graph;
  std::vector<Slider> sliders;
  /// Sets the parameters of the next frame.
  std::function<void(const Moment&)> advance = [](const Moment& /*moment*/) {};
};

struct SceneKind {
  std::string_view name;
  Scene (*make)(Runner& runner, const Image& image);
  /// The image is this many times smaller than the window, each way, on the host executor.
  std::size_t host_reduction;
};

Scene make_fluid(Runner& runner, const Image& image);
Scene make_test_card(Runner& runner, const Image& image);

std::vector<std::string> scene_names();
const SceneKind& scene_named(std::string_view name);

}  // namespace cugfx::demo
