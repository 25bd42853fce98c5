// Graphics rasterises colour and depth, CUDA adds depth of field, and graphics shows the result, all in one frame.

#include <cugfx/kernels.hpp>

#include "camera.hpp"
#include "vectors.cuh"

namespace cugfx::demo {

namespace {

/// Colour, with the radius of its blur in pixels as alpha: negative in front of the focus.
struct MeasureBlur {
  __host__ __device__ float4 operator()(int x, int y, ConstSurfaceView color, TextureView depth, float focus,
                                        float widest) const {
    const float2 uv = centre(x, y, color.width, color.height);
    const float nearness = (1 - depth.sample(uv.x, uv.y).x) / Camera::nearest;
    const float4 c = color.load(x, y);
    return {c.x, c.y, c.z,
            clamp(1.6f * (1 - (focus * nearness)), -1.0f, 1.0f) * widest * static_cast<float>(color.height)};
  }
};

/// Gathers along a spiral, taking each neighbour whose own blur reaches this pixel.
struct Defocus {
  __host__ __device__ float3 operator()(int x, int y, TextureView sharp, float widest, int taps) const {
    const float2 here{static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f};
    const float4 own = sharp.sample(here.x, here.y);
    const float reach = widest * static_cast<float>(sharp.height);
    float3 mean = rgb(own);
    float2 heading{1, 0};
    for (int tap = 1; tap <= taps; ++tap) {
      const float radius = reach * sqrtf(static_cast<float>(tap) / static_cast<float>(taps + 1));
      // The golden angle.
      heading = {(-0.7373689f * heading.x) - (0.6754903f * heading.y),
                 (0.6754903f * heading.x) - (0.7373689f * heading.y)};
      const float4 other = sharp.sample(here.x + (heading.x * radius), here.y + (heading.y * radius));
      // What is behind must not bleed over what is sharp.
      const float blur = other.w > own.w ? fminf(fabsf(other.w), 2 * fabsf(own.w)) : fabsf(other.w);
      mean = mix(mean, rgb(other), clamp(blur - radius + 0.5f, 0.0f, 1.0f) / static_cast<float>(tap + 1));
    }
    return mean;
  }
};

/// Two pyramids on a ring of corners.
void add_crystal(std::vector<Vertex>& mesh, float3 middle, float radius, float up, float down, int sides,
                 float4 color) {
  const unsigned paint = encode(Format::rgba8_unorm, color).x;
  const auto corner = [&](int side) {
    const float angle = (turn * static_cast<float>(side % sides) / static_cast<float>(sides)) + middle.x;
    return Vertex{middle + (float3{cosf(angle), 0, sinf(angle)} * radius), paint};
  };
  for (int side = 0; side < sides; ++side) {
    for (const float height : {up, -down})
      mesh.insert(mesh.end(), {corner(side), corner(side + 1), {middle + float3{0, height, 0}, paint}});
  }
}

std::vector<Vertex> crystal_field(int count) {
  std::vector<Vertex> mesh;
  Random random{11};
  add_crystal(mesh, {0, -0.9f, 0}, 200, 0.01f, 1, 6, {0.3f, 0.3f, 0.45f, 0});
  add_crystal(mesh, {0, 0.9f, 0}, 0.42f, 0.85f, 1.5f, 7, {1, 0.8f, 0.55f, 0.004f});
  for (int i = 0; i < count; ++i) {
    const float distance = 0.75f * sqrtf(static_cast<float>(i) + 1.5f);
    const float angle = 2.39996f * static_cast<float>(i);
    const float3 foot{distance * cosf(angle), -0.4f + (0.45f * random()), distance * sinf(angle)};
    const float3 tint = mix(float3{0.2f, 0.75f, 0.85f}, float3{0.85f, 0.3f, 0.7f}, random());
    add_crystal(mesh, foot, 0.22f + (0.2f * random()), 0.3f + (0.55f * random()), 2.5f, 5, {tint.x, tint.y, tint.z, 0});
    const float3 glow = mix(float3{1, 0.62f, 0.25f}, tint, i % 12 == 0 ? 1.0f : 0.0f);
    if (i % 3 == 0)
      add_crystal(mesh, foot + float3{0.3f, 0.9f + (2.4f * random()), 0}, 0.035f, 0.04f, 0.04f, 4,
                  {glow.x, glow.y, glow.z, 0.6f});
  }
  return mesh;
}

Sharing for_depth(Sharing sharing) {
  if (sharing.route == Route::registered) sharing.route = Route::staged;
  return sharing;
}

class PostFx final : public PaintedScene {
 public:
  explicit PostFx(const Stage& stage)
      : PaintedScene(stage),
        renderer_(stage.renderer),
        color_(renderer_.create_image({.extent = stage.extent, .format = Drawing::color_format, .name = "color"},
                                      stage.shared_as(Access::read_only))),
        depth_(renderer_.create_image({.extent = stage.extent, .format = Drawing::depth_format, .name = "depth"},
                                      for_depth(stage.shared_as(Access::read_only)))),
        sharp_(stage.gfx().working_image({.extent = stage.extent, .format = Format::rgba16_float, .name = "sharp"})),
        blurred_(
            stage.gfx().working_image({.extent = stage.extent, .format = Format::rgba16_float, .name = "blurred"})) {
    const std::vector<Vertex> vertices = crystal_field(stage.on_host() ? 400 : 1500);
    mesh_ = renderer_.create_vertices(vertices.size(), stage.sharing);
    mesh_.upload(vertices);

    const Param focus(orbit_.distance);
    const Param widest(0.018f);
    graph.for_each_pixel(sharp_, MeasureBlur{}, color_, depth_.texture({.filter = cudaFilterModePoint}), focus, widest)
        .name("measure blur");
    graph.for_each_pixel(blurred_, Defocus{}, sharp_.texture({.normalized = false}), widest, stage.on_host() ? 10 : 220)
        .name("defocus");
    kernels::tone_map(graph, pictures.next(), blurred_).name("tone map");
    sliders = {{"focus", focus, 1, 20}, {"blur", widest, 0, 0.04f}};
  }

  void before_run(const Moment& moment) override {
    if (!moment.drag) orbit_.yaw += 0.08f * moment.step;
    orbit_.follow(moment);
    const Camera camera = orbit_.camera(color_.extent());
    renderer_.draw({color_,
                    &depth_,
                    mesh_,
                    {camera.transform(), {camera.eye.x, camera.eye.y, camera.eye.z, 0}},
                    {0.020f, 0.028f, 0.075f, 1}});
  }

  void resize(Extent extent) override {
    PaintedScene::resize(extent);
    for (Image* image : {&color_, &depth_, &sharp_, &blurred_}) image->resize(extent);
  }

 private:
  Renderer& renderer_;
  Image color_;
  Image depth_;
  Image sharp_;
  Image blurred_;
  Buffer<Vertex> mesh_;
  Orbit orbit_{{0, 0.65f, 0}, 5.5f, 2.6f, 0.16f, 0.33f};
};

}  // namespace

std::unique_ptr<Scene> make_postfx(const Stage& stage) { return std::make_unique<PostFx>(stage); }

}  // namespace cugfx::demo
