// Incompressible flow by Stam's stable-fluids method, with vorticity confinement. Velocities are in cells a
// second, on a coarse grid; the dye that they carry has the picture's resolution.

#include <algorithm>

#include "stirring.hpp"
#include "vectors.cuh"

namespace cugfx::demo {

namespace {

constexpr int pressure_passes = 28;

template <class T>
using In = View2D<const T>;

template <class T>
__host__ __device__ T at(In<T> field, int x, int y) {
  return field(clamp(x, 0, static_cast<int>(field.width()) - 1), clamp(y, 0, static_cast<int>(field.height()) - 1));
}

__host__ __device__ float2 size_of(In<float2> field) {
  return {static_cast<float>(field.width()), static_cast<float>(field.height())};
}

__host__ __device__ float2 velocity_at(In<float2> velocity, float2 uv) {
  const float2 size = size_of(velocity);
  const float2 cell{(uv.x * size.x) - 0.5f, (uv.y * size.y) - 0.5f};
  const float2 corner{floorf(cell.x), floorf(cell.y)};
  const auto x = static_cast<int>(corner.x);
  const auto y = static_cast<int>(corner.y);
  const auto row = [&](int v) { return mix(at(velocity, x, v), at(velocity, x + 1, v), cell.x - corner.x); };
  return mix(row(y), row(y + 1), cell.y - corner.y);
}

/// Where the fluid that is now at `uv` was one step ago.
__host__ __device__ float2 upstream(In<float2> velocity, float2 uv, float step) {
  const float2 moved = velocity_at(velocity, uv) * step;
  return {uv.x - (moved.x / size_of(velocity).x), uv.y - (moved.y / size_of(velocity).y)};
}

/// How far a splat pulls a point towards itself in one step, from 0 to 1.
__host__ __device__ float pull(const Splat& splat, float2 uv, float2 grid, float radius, float step) {
  const float2 offset{(uv.x - splat.position.x) * grid.x / grid.y, uv.y - splat.position.y};
  const float spread = dot(offset, offset) / (radius * radius);
  return spread > 9 ? 0 : fminf(1, 25 * step * splat.strength * expf(-spread));
}

struct CarryVelocity {
  __host__ __device__ void operator()(int x, int y, View2D<float2> out, In<float2> velocity, const Stirring& stirring,
                                      float radius, float drag) const {
    const float2 grid = size_of(velocity);
    const float2 uv = centre(x, y, static_cast<int>(grid.x), static_cast<int>(grid.y));
    float2 v = velocity_at(velocity, upstream(velocity, uv, stirring.step)) * (1 / (1 + (drag * stirring.step)));
    for (const Splat& splat : stirring.splats) {
      v = mix(v, {splat.velocity.x * grid.x, splat.velocity.y * grid.y}, pull(splat, uv, grid, radius, stirring.step));
    }
    out(x, y) = v;
  }
};

struct Curl {
  __host__ __device__ void operator()(int x, int y, View2D<float> out, In<float2> v) const {
    out(x, y) = 0.5f * (at(v, x + 1, y).y - at(v, x - 1, y).y - at(v, x, y + 1).x + at(v, x, y - 1).x);
  }
};

/// Gives back the small eddies that interpolation smooths away.
struct Confine {
  __host__ __device__ void operator()(int x, int y, View2D<float2> out, In<float2> velocity, In<float> curl,
                                      const Stirring& stirring, float swirl) const {
    const float2 across{fabsf(at(curl, x, y + 1)) - fabsf(at(curl, x, y - 1)),
                        fabsf(at(curl, x - 1, y)) - fabsf(at(curl, x + 1, y))};
    out(x, y) = velocity(x, y) + (across * (swirl * stirring.step * curl(x, y) / (length(across) + 1e-4f)));
  }
};

struct Divergence {
  __host__ __device__ void operator()(int x, int y, View2D<float> out, View2D<float> pressure, In<float2> v) const {
    // Beyond a wall the flow is mirrored, so none crosses it.
    const auto sign = [](int index, std::size_t size) { return static_cast<std::size_t>(index) < size ? 1.0f : -1.0f; };
    const auto u = [&](int column) { return at(v, column, y).x * sign(column, v.width()); };
    const auto w = [&](int row) { return at(v, x, row).y * sign(row, v.height()); };
    out(x, y) = 0.5f * (u(x + 1) - u(x - 1) + w(y + 1) - w(y - 1));
    // Most of the last frame's pressure is a good first guess.
    pressure(x, y) *= 0.8f;
  }
};

struct Relax {
  __host__ __device__ void operator()(int x, int y, View2D<float> out, In<float> p, In<float> divergence) const {
    out(x, y) = 0.25f * (at(p, x - 1, y) + at(p, x + 1, y) + at(p, x, y - 1) + at(p, x, y + 1) - divergence(x, y));
  }
};

struct Project {
  __host__ __device__ void operator()(int x, int y, View2D<float2> velocity, In<float> p) const {
    velocity(x, y) =
        velocity(x, y) - (float2{at(p, x + 1, y) - at(p, x - 1, y), at(p, x, y + 1) - at(p, x, y - 1)} * 0.5f);
  }
};

struct CarryDye {
  __host__ __device__ float3 operator()(int x, int y, TextureView dye, In<float2> velocity, const Stirring& stirring,
                                        float radius, float fade) const {
    const float2 uv = centre(x, y, dye.width, dye.height);
    const float2 from = upstream(velocity, uv, stirring.step);
    float3 color = rgb(dye.sample(from.x, from.y)) * (1 / (1 + (fade * stirring.step)));
    for (const Splat& splat : stirring.splats) {
      color = mix(color, splat.color * 3, pull(splat, uv, size_of(velocity), radius, stirring.step));
    }
    return color;
  }
};

/// Lights the dye as if its density were a height.
struct Shade {
  __host__ __device__ float3 operator()(int x, int y, ConstSurfaceView target, TextureView dye, float exposure) const {
    const float2 uv = centre(x, y, target.width, target.height);
    const float reach = 1.5f / static_cast<float>(dye.height);
    const float3 color = rgb(dye.sample(uv.x, uv.y));
    const float slope = sqrtf(length(rgb(dye.sample(uv.x + (reach / 2), uv.y + reach)))) - sqrtf(length(color));
    const float light = clamp(1 + (slope * 0.012f / reach), 0.45f, 1.9f);
    const float3 lit = (color * (light * exposure)) + float3{0.002f, 0.003f, 0.007f};
    return {1 - expf(-lit.x), 1 - expf(-lit.y), 1 - expf(-lit.z)};
  }
};

/// About `area` cells, in the shape of the picture.
Extent grid_like(Extent picture, double area) {
  const double scale = std::min(1.0, std::sqrt(area / static_cast<double>(picture.count())));
  const auto side = [scale](std::size_t pixels) {
    return std::max(16L, std::lround(scale * static_cast<double>(pixels)));
  };
  return {side(picture.width), side(picture.height)};
}

}  // namespace

Scene make_fluid(Runner& runner, const Image& image) {
  const Extent grid = grid_like(image.extent(), runner.executor() == Executor::host ? 128 * 128 : 384 * 384);
  const auto velocity = runner.working_buffer<float2, 2>(grid, "velocity");
  const auto carried = runner.working_buffer<float2, 2>(grid, "carried velocity");
  const auto curl = runner.working_buffer<float, 2>(grid, "curl");
  const auto divergence = runner.working_buffer<float, 2>(grid, "divergence");
  auto pressure = runner.working_buffer<float, 2>(grid, "pressure");
  auto next_pressure = runner.working_buffer<float, 2>(grid, "next pressure");
  const Extent dye_grid = grid_like(image.extent(), 1920 * 1080);
  const Image dye = runner.working_image({.extent = dye_grid, .format = Format::rgba16_float, .name = "dye"});
  const Image next_dye = runner.working_image({.extent = dye_grid, .format = Format::rgba16_float, .name = "next dye"});

  const Param<Stirring> stirring;
  const Param swirl(12.0f);
  const Param drag(0.25f);
  const Param radius(0.03f);
  const Param fade(0.45f);
  const Param exposure(1.3f);

  Scene scene;
  Graph& graph = scene.graph;
  graph.for_each(grid, CarryVelocity{}, carried, velocity, stirring, radius, drag);
  graph.for_each(grid, Curl{}, curl, carried);
  graph.for_each(grid, Confine{}, velocity, carried, curl, stirring, swirl);
  graph.for_each(grid, Divergence{}, divergence, pressure, velocity);
  static_assert(pressure_passes % 2 == 0, "the result must end up where the next frame starts");
  for (int pass = 0; pass < pressure_passes; ++pass) {
    graph.for_each(grid, Relax{}, next_pressure, pressure, divergence);
    std::swap(pressure, next_pressure);
  }
  graph.for_each(grid, Project{}, velocity, pressure);
  graph.for_each_pixel(next_dye, CarryDye{}, dye, velocity, stirring, radius, fade);
  graph.copy(dye, next_dye);
  graph.for_each_pixel(image, Shade{}, image, next_dye, exposure);

  scene.sliders = {{"swirl", swirl, 0, 40},
                   {"drag", drag, 0, 3},
                   {"brush", radius, 0.005f, 0.1f},
                   {"fade", fade, 0, 3},
                   {"exposure", exposure, 0.1f, 4}};
  scene.advance = [stirring, stirrer = Stirrer()](const Moment& moment) mutable {
    stirring.set(stirrer.advance(moment));
  };
  return scene;
}

}  // namespace cugfx::demo
