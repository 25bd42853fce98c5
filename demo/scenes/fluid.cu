// Many passes in one graph.

#include <algorithm>

#include "fluid_passes.cuh"

namespace cugfx::demo {

namespace {

/// About `area` cells, in the shape of the picture.
Extent grid_like(Extent picture, double area) {
  const double scale = std::min(1.0, std::sqrt(area / static_cast<double>(picture.count())));
  const auto side = [scale](std::size_t pixels) {
    return std::max(16L, std::lround(scale * static_cast<double>(pixels)));
  };
  return {side(picture.width), side(picture.height)};
}

class FluidScene final : public PaintedScene {
 public:
  explicit FluidScene(const Stage& stage)
      : PaintedScene(stage),
        fluid_(stage.gfx(), grid_like(stage.extent, stage.on_host() ? 128 * 128 : 384 * 384),
               grid_like(stage.extent, 1920 * 1080)) {
    fluid_.record(graph, pictures.next());
    sliders = {{"swirl", fluid_.swirl, 0, 40},
               {"drag", fluid_.drag, 0, 3},
               {"brush", fluid_.radius, 0.005f, 0.1f},
               {"fade", fluid_.fade, 0, 3},
               {"exposure", fluid_.exposure, 0.1f, 4}};
  }

  void before_run(const Moment& moment) override { fluid_.stirring.set(stirrer_.advance(moment)); }

 private:
  Fluid fluid_;
  Stirrer stirrer_;
};

}  // namespace

std::unique_ptr<Scene> make_fluid(const Stage& stage) { return std::make_unique<FluidScene>(stage); }

}  // namespace cugfx::demo
