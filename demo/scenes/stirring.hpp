#pragma once

#include "scene.hpp"

namespace cugfx::demo {

/// One stroke's worth of push and dye. Positions and velocities are in units of the picture's width and height.
struct Splat {
  float2 position;
  float2 velocity;
  float3 color;
  /// 0 for a splat that is not in use.
  float strength;
};

struct Stirring {
  using plain_data = void;
  static constexpr int most_splats = 4;

  Splat splats[most_splats];
  float step;
};

/// Follows the mouse, and stirs by itself whenever that has been still for a while.
class Stirrer {
 public:
  Stirring advance(const Moment& moment);

 private:
  std::optional<double> last_drag_;
};

}  // namespace cugfx::demo
