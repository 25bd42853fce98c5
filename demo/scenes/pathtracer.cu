// A progressive path tracer. Light accumulates in a float image, and starts afresh when the camera moves.

#include <cugfx/kernels.hpp>

#include "camera.hpp"
#include "vectors.cuh"

namespace cugfx::demo {

namespace {

enum class Material : std::uint8_t { lacquer, metal, glass, lamp };

struct Sphere {
  float3 centre;
  float radius;
  float3 color;
  Material material;
};

struct Exposure {
  using plain_data = void;
  Camera camera;
  float focus;
  /// How many frames the image holds already, and the samples that this one adds to each pixel.
  int frames;
  int samples;
};

struct Ray {
  float3 origin;
  float3 direction;
};

__host__ __device__ float3 sky(float3 direction) {
  const float sun = fmaxf(0, dot(direction, {-0.62f, 0.52f, -0.59f}) - 0.93f);
  return mix(float3{0.50f, 0.36f, 0.30f}, float3{0.06f, 0.13f, 0.32f}, sqrtf(fabsf(direction.y))) +
         (float3{1, 0.78f, 0.55f} * (sun * 330));
}

/// The nearest sphere or, with a radius of 0, the floor. False if the ray meets neither.
__host__ __device__ bool hit(const Ray& ray, View<const Sphere> spheres, float& distance, Sphere& met) {
  distance = ray.direction.y < 0 ? -ray.origin.y / ray.direction.y : INFINITY;
  met = {};
  for (const Sphere& sphere : spheres) {
    const float3 offset = sphere.centre - ray.origin;
    const float along = dot(offset, ray.direction);
    const float inside = (along * along) - dot(offset, offset) + (sphere.radius * sphere.radius);
    if (inside < 0) continue;
    const float reach = along - sqrtf(inside) > 1e-3f ? along - sqrtf(inside) : along + sqrtf(inside);
    if (reach < 1e-3f || reach >= distance) continue;
    distance = reach;
    met = sphere;
  }
  return distance < 1e4f;
}

/// Sends the ray on from a surface, and gives the share of light that takes that way.
__host__ __device__ float3 scatter(float3& direction, float3 normal, const Sphere& met, Random& random) {
  const bool entering = dot(direction, normal) < 0;
  if (!entering) normal = normal * -1.0f;
  const float cosine = -dot(direction, normal);
  const float ratio = entering ? 1 / 1.5f : 1.5f;
  const float through = 1 - (ratio * ratio * (1 - (cosine * cosine)));
  const float3 mirrored = direction + (normal * (2 * cosine));
  if (met.material == Material::metal) {
    direction = normalize(mirrored + (random.direction() * 0.07f * cosine));
    return met.color;
  }
  if (through < 0 || random() < 0.04f + (0.96f * powf(1 - fminf(cosine, 1), 5))) {
    direction = mirrored;
    return {1, 1, 1};
  }
  direction =
      normalize(met.material == Material::glass ? (direction * ratio) + (normal * ((ratio * cosine) - sqrtf(through)))
                                                : normal + (random.direction() * 0.999f));
  return met.color;
}

__host__ __device__ float3 trace(Ray ray, View<const Sphere> spheres, Random& random) {
  float3 carried{1, 1, 1};
  for (int bounce = 0; bounce < 8; ++bounce) {
    float distance = 0;
    Sphere met{};
    if (!hit(ray, spheres, distance, met)) return carried * sky(ray.direction);
    if (met.material == Material::lamp) return carried * met.color;
    ray.origin = ray.origin + (ray.direction * distance);
    const bool floor = met.radius == 0;
    if (floor)
      met.color = fmodf(floorf(ray.origin.x) + floorf(ray.origin.z), 2) == 0 ? float3{0.42f, 0.40f, 0.38f}
                                                                             : float3{0.07f, 0.08f, 0.10f};
    carried =
        carried * scatter(ray.direction, floor ? float3{0, 1, 0} : normalize(ray.origin - met.centre), met, random);
  }
  return {};
}

struct Accumulate {
  __host__ __device__ float3 operator()(int x, int y, ConstSurfaceView light, View<const Sphere> spheres,
                                        const Exposure& exposure, float aperture) const {
    const Camera& camera = exposure.camera;
    Random random{static_cast<unsigned>((y * light.width) + x) +
                  (static_cast<unsigned>(exposure.frames) * 0x632be5abU)};
    float3 sum{};
    for (int sample = 0; sample < exposure.samples; ++sample) {
      const float across = (2 * (static_cast<float>(x) + random()) / static_cast<float>(light.width)) - 1;
      const float down = (2 * (static_cast<float>(y) + random()) / static_cast<float>(light.height)) - 1;
      const float3 sharp =
          camera.eye + ((camera.forward + (camera.right * across) + (camera.down * down)) * exposure.focus);
      const float3 lens = camera.eye + (random.direction() * aperture);
      sum = sum + trace({lens, normalize(sharp - lens)}, spheres, random);
    }
    return mix(rgb(light.load(x, y)), sum * (1 / static_cast<float>(exposure.samples)),
               1 / static_cast<float>(exposure.frames + 1));
  }
};

std::vector<Sphere> still_life() {
  std::vector<Sphere> spheres{{{0, 1, 0}, 1, {0.96f, 0.99f, 0.99f}, Material::glass},
                              {{-2.15f, 0.9f, -0.7f}, 0.9f, {0.95f, 0.68f, 0.28f}, Material::metal},
                              {{2.1f, 0.85f, -0.5f}, 0.85f, {0.62f, 0.03f, 0.04f}, Material::lacquer}};
  Random random{7};
  for (int i = 0; i < 14; ++i) {
    const float angle = turn * (static_cast<float>(i) + (0.4f * random())) / 14;
    const float radius = 0.16f + (0.2f * random());
    const auto material = static_cast<Material>(i % 4);
    const float3 hue = float3{0.55f, 0.55f, 0.55f} +
                       (float3{cosf(2 * angle), cosf((2 * angle) + 2.1f), cosf((2 * angle) + 4.2f)} * 0.42f);
    spheres.push_back({{3.7f * sinf(angle), radius, 2.7f * cosf(angle)},
                       radius,
                       material == Material::lamp ? hue * hue * 7 : hue,
                       material});
  }
  return spheres;
}

class PathTracer final : public PaintedScene {
 public:
  explicit PathTracer(const Stage& stage)
      : PaintedScene(stage),
        light_(stage.gfx().working_image({.extent = stage.extent, .format = Format::rgba32_float, .name = "light"})),
        samples_(stage.on_host() ? 1 : 8) {
    const std::vector<Sphere> spheres = still_life();
    const auto world = stage.gfx().working_buffer<Sphere>(spheres.size(), "spheres");
    world.upload(spheres);
    const Param brightness(0.7f);
    graph.for_each_pixel(light_, Accumulate{}, light_, world, exposure_, aperture_).name("trace");
    kernels::tone_map(graph, pictures.next(), light_, kernels::ToneCurve::aces, brightness).name("tone map");
    sliders = {{"aperture", aperture_, 0, 0.4f}, {"exposure", brightness, 0.1f, 3}};
  }

  void before_run(const Moment& moment) override {
    const bool refocused = std::exchange(last_aperture_, aperture_.get()) != aperture_.get();
    if (orbit_.follow(moment) || refocused) frames_ = 0;
    exposure_.set({orbit_.camera(light_.extent()), orbit_.distance - 0.6f, frames_++, samples_});
  }

  void resize(Extent extent) override {
    PaintedScene::resize(extent);
    light_.resize(extent);
    frames_ = 0;
  }

 private:
  Image light_;
  int samples_;
  int frames_ = 0;
  Orbit orbit_{{0, 0.55f, 0}, 9, 0.3f, 0.24f, 0.26f};
  Param<Exposure> exposure_;
  Param<float> aperture_{0.09f};
  float last_aperture_ = 0;
};

}  // namespace

std::unique_ptr<Scene> make_pathtracer(const Stage& stage) { return std::make_unique<PathTracer>(stage); }

}  // namespace cugfx::demo
