#pragma once

// Incompressible flow by Stam's stable-fluids method, with vorticity confinement. Velocities are in cells a
// second, on a coarse grid; the dye that they carry is on a finer one.

#include "stirring.hpp"
#include "vectors.cuh"

namespace cugfx::demo {

inline constexpr int pressure_passes = 28;

template <class T>
using In = View2D<const T>;

template <class T>
__host__ __device__ T at(In<T> field, int x, int y) {
  return field(clamp(x, 0, static_cast<int>(field.width()) - 1), clamp(y, 0, static_cast<int>(field.height()) - 1));
}

__host__ __device__ inline float2 size_of(In<float2> field) {
  return {static_cast<float>(field.width()), static_cast<float>(field.height())};
}

__host__ __device__ inline float2 velocity_at(In<float2> velocity, float2 uv) {
  const float2 size = size_of(velocity);
  const float2 cell{(uv.x * size.x) - 0.5f, (uv.y * size.y) - 0.5f};
  const float2 corner{floorf(cell.x), floorf(cell.y)};
  const auto x = static_cast<int>(corner.x);
  const auto y = static_cast<int>(corner.y);
  const auto row = [&](int v) { return mix(at(velocity, x, v), at(velocity, x + 1, v), cell.x - corner.x); };
  return mix(row(y), row(y + 1), cell.y - corner.y);
}

/// Where the fluid that is now at `uv` was one step ago.
__host__ __device__ inline float2 upstream(In<float2> velocity, float2 uv, float step) {
  const float2 moved = velocity_at(velocity, uv) * step;
  return {uv.x - (moved.x / size_of(velocity).x), uv.y - (moved.y / size_of(velocity).y)};
}

/// How far a splat pulls a point towards itself in one step, from 0 to 1.
__host__ __device__ inline float pull(const Splat& splat, float2 uv, float2 grid, float radius, float step) {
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

struct Fluid {
  Fluid(Runner& runner, Extent cells, Extent dye_extent)
      : grid(cells),
        velocity(runner.working_buffer<float2, 2>(grid, "velocity")),
        carried(runner.working_buffer<float2, 2>(grid, "carried velocity")),
        curl(runner.working_buffer<float, 2>(grid, "curl")),
        divergence(runner.working_buffer<float, 2>(grid, "divergence")),
        pressure(runner.working_buffer<float, 2>(grid, "pressure")),
        next_pressure(runner.working_buffer<float, 2>(grid, "next pressure")),
        dye(runner.working_image({.extent = dye_extent, .format = Format::rgba16_float, .name = "dye"})),
        next_dye(runner.working_image({.extent = dye_extent, .format = Format::rgba16_float, .name = "next dye"})) {}

  /// One frame. The benchmark gives it something other than a `Graph`, which launches the same passes by hand.
  template <class Recorder, class Picture>
  void record(Recorder& graph, const Picture& picture) const {
    graph.for_each(grid, CarryVelocity{}, carried, velocity, stirring, radius, drag).name("carry velocity");
    graph.for_each(grid, Curl{}, curl, carried).name("curl");
    graph.for_each(grid, Confine{}, velocity, carried, curl, stirring, swirl).name("confine");
    graph.for_each(grid, Divergence{}, divergence, pressure, velocity).name("divergence");
    for (int pass = 0; pass < pressure_passes; pass += 2) {
      graph.for_each(grid, Relax{}, next_pressure, pressure, divergence).name("pressure");
      graph.for_each(grid, Relax{}, pressure, next_pressure, divergence).name("pressure");
    }
    graph.for_each(grid, Project{}, velocity, pressure).name("project");
    graph.for_each_pixel(next_dye, CarryDye{}, dye.texture(), velocity, stirring, radius, fade).name("carry dye");
    graph.copy(dye, next_dye).name("keep dye");
    graph.for_each_pixel(picture, Shade{}, picture, next_dye.texture(), exposure).name("shade");
  }

  Extent grid;
  Buffer2D<float2> velocity;
  Buffer2D<float2> carried;
  Buffer2D<float> curl;
  Buffer2D<float> divergence;
  Buffer2D<float> pressure;
  Buffer2D<float> next_pressure;
  Image dye;
  Image next_dye;
  Param<Stirring> stirring;
  Param<float> swirl{12};
  Param<float> drag{0.25f};
  Param<float> radius{0.03f};
  Param<float> fade{0.45f};
  Param<float> exposure{1.3f};
};

}  // namespace cugfx::demo
