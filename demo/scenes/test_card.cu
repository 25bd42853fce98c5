// Shows at a glance whether a picture is flipped, mirrored, swizzled or too dark: red, green, blue and yellow
// corners in reading order, around a grey ramp that is even in sRGB.

#include "scene.hpp"
#include "vectors.cuh"

namespace cugfx::demo {

namespace {

struct Card {
  __host__ __device__ float3 operator()(int x, int y, ConstSurfaceView target) const {
    const float2 at = centre(x, y, target.width, target.height);
    if (fabsf(at.x - 0.5f) < 0.25f || fabsf(at.y - 0.5f) < 0.25f) {
      const float grey = srgb_to_linear(at.x);
      return {grey, grey, grey};
    }
    if (at.y < 0.5f) return at.x < 0.5f ? float3{1, 0, 0} : float3{0, 1, 0};
    return at.x < 0.5f ? float3{0, 0, 1} : float3{1, 1, 0};
  }
};

struct TestCard final : PaintedScene {
  explicit TestCard(const Stage& stage) : PaintedScene(stage) {
    graph.for_each_pixel(pictures.next(), Card{}, pictures.next()).name("card");
  }
};

}  // namespace

std::unique_ptr<Scene> make_test_card(const Stage& stage) { return std::make_unique<TestCard>(stage); }

}  // namespace cugfx::demo
