#pragma once

#include "renderer.hpp"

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

/// What a scene is built on.
struct Stage {
  Renderer& renderer;
  /// Of the picture.
  Extent extent;
  /// It has the route that was chosen.
  Sharing sharing;
  std::size_t ring_depth;

  [[nodiscard]] Context& gfx() const { return renderer.context(); }
  [[nodiscard]] bool on_host() const { return gfx().executor() == Executor::host; }
  [[nodiscard]] Sharing shared_as(Access access) const;
  /// For CUDA to paint into.
  [[nodiscard]] Ring<Image> make_pictures() const;
};

/// A graph, recorded once, and what graphics does around it. It knows nothing of the API or the executor.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  virtual ~Scene() = default;

  /// Each frame calls these two around a run of the graph.
  virtual void before_run(const Moment& /*moment*/) {}
  virtual void after_run() = 0;
  virtual void resize(Extent extent) = 0;

  [[nodiscard]] virtual const Image& picture() const = 0;
  /// What CUDA writes for graphics.
  [[nodiscard]] virtual const Handle& output() const { return picture(); }

  Graph graph;
  std::vector<Slider> sliders;
};

/// A scene whose graph paints `pictures.next()`.
class PaintedScene : public Scene {
 public:
  void after_run() final { pictures.advance(); }
  void resize(Extent extent) override { pictures.resize(extent); }
  [[nodiscard]] const Image& picture() const final { return pictures.current(); }

 protected:
  explicit PaintedScene(const Stage& stage) : pictures(stage.make_pictures()) {}

  Ring<Image> pictures;
};

struct SceneKind {
  std::unique_ptr<Scene> (*make)(const Stage& stage);
  /// The picture is this many times smaller than the window, each way, on the host executor.
  std::size_t host_reduction;
};

std::unique_ptr<Scene> make_fluid(const Stage& stage);
std::unique_ptr<Scene> make_pathtracer(const Stage& stage);
std::unique_ptr<Scene> make_particles(const Stage& stage);
std::unique_ptr<Scene> make_postfx(const Stage& stage);
std::unique_ptr<Scene> make_test_card(const Stage& stage);

inline constexpr std::array<std::pair<const char*, SceneKind>, 5> scenes{{{"fluid", {make_fluid, 3}},
                                                                          {"pathtracer", {make_pathtracer, 4}},
                                                                          {"particles", {make_particles, 3}},
                                                                          {"postfx", {make_postfx, 4}},
                                                                          {"test-card", {make_test_card, 1}}}};

}  // namespace cugfx::demo
