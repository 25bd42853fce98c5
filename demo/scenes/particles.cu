// A galaxy whose stars CUDA writes into a vertex buffer, and graphics draws. Each star keeps to an ellipse; the
// ellipses are turned a little more at each radius, and the arms are where they crowd together.

#include "camera.hpp"
#include "vectors.cuh"

namespace cugfx::demo {

namespace {

struct PlaceStar {
  __host__ __device__ void operator()(std::size_t index, View<Vertex> stars, float time, float twist,
                                      float stretch) const {
    Random random{static_cast<unsigned>(index)};
    const bool bulge = random() < 0.12f;
    const float radius = (bulge ? -0.085f : -0.3f) * logf((random() * random()) + 1e-5f);
    const float phase = (turn * random()) + (time * 0.3f / (0.25f + radius));
    const float tilt = (twist * sqrtf(radius)) - (time * 0.03f);
    const float2 on_ellipse{radius * cosf(phase), radius * (1 - (stretch * fminf(1, 4 * radius))) * sinf(phase)};
    const float3 scatter = random.direction() * (random() * (bulge ? 0.11f : 0.012f + (0.03f * radius)));
    const float3 position{(on_ellipse.x * cosf(tilt)) - (on_ellipse.y * sinf(tilt)), 0,
                          (on_ellipse.x * sinf(tilt)) + (on_ellipse.y * cosf(tilt))};

    // Young blue stars and glowing gas mark the arms.
    const float in_arm = bulge ? 0 : powf(0.5f + (0.5f * sinf(2 * phase)), 4) * fminf(1, 2.5f * radius);
    const float3 old = mix(float3{1, 0.58f, 0.26f}, float3{0.22f, 0.30f, 0.8f}, fminf(1, radius * 1.5f));
    const float3 color =
        random() < 0.07f * in_arm ? float3{1, 0.16f, 0.38f} : mix(old, float3{0.35f, 0.62f, 1}, in_arm);
    const float stops = (0.2f * in_arm) + (0.8f * powf(random(), 120)) + (0.06f * fminf(radius, 2));
    stars[index] = {position + scatter, encode(Format::rgba8_unorm, {color.x, color.y, color.z, stops}).x};
  }
};

class Particles final : public Scene {
 public:
  explicit Particles(const Stage& stage)
      : renderer_(stage.renderer),
        stars_(stage.ring_depth,
               [&] {
                 return renderer_.create_vertices(stage.on_host() ? 1 << 15 : 1 << 20,
                                                  stage.shared_as(Access::write_discard));
               }),
        light_(renderer_.create_image({.extent = stage.extent, .format = Drawing::color_format, .name = "starlight"},
                                      stage.sharing)) {
    const Param twist(6.5f);
    const Param stretch(0.27f);
    graph.for_each(stars_.next(), PlaceStar{}, stars_.next(), time_, twist, stretch).name("place stars");
    sliders = {{"twist", twist, 0, 14}, {"stretch", stretch, 0, 0.6f}, {"exposure", exposure_, 0.1f, 4}};
  }

  void before_run(const Moment& moment) override {
    orbit_.follow(moment);
    time_.set(static_cast<float>(moment.time));
  }

  void after_run() override {
    stars_.advance();
    // The same brightness at any count and size.
    const auto height = static_cast<float>(light_.extent().height);
    const float gain = exposure_.get() * 0.055f * height * height / static_cast<float>(stars_.current().size());
    renderer_.draw({light_,
                    nullptr,
                    stars_.current(),
                    {orbit_.camera(light_.extent()).transform(), {0, 0, 0, gain}},
                    {0.001f, 0.0012f, 0.003f, 1}});
  }

  void resize(Extent extent) override { light_.resize(extent); }
  [[nodiscard]] const Image& picture() const override { return light_; }
  [[nodiscard]] const Handle& output() const override { return stars_.current(); }

 private:
  Renderer& renderer_;
  Ring<Buffer<Vertex>> stars_;
  Image light_;
  Orbit orbit_{{0, -0.12f, 0}, 3, 0, 0.62f, 0.3f};
  Param<float> time_;
  Param<float> exposure_{1.8f};
};

}  // namespace

std::unique_ptr<Scene> make_particles(const Stage& stage) { return std::make_unique<Particles>(stage); }

}  // namespace cugfx::demo
