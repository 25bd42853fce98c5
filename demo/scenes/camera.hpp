#pragma once

#include "scene.hpp"

namespace cugfx::demo {

/// A point of view. `right` and `down` reach from the picture's centre to its edges, one unit ahead.
struct Camera {
  using plain_data = void;
  static constexpr float nearest = 0.2f;

  float3 eye;
  float3 forward;
  float3 right;
  float3 down;

  /// Depth is 1 - nearest / distance, with no far plane.
  [[nodiscard]] std::array<float, 16> transform() const;
};

/// Circles a point as the mouse is dragged.
struct Orbit {
  float3 target{};
  float distance = 1;
  float yaw = 0;
  float pitch = 0;
  /// Half the picture's height, one unit ahead.
  float spread = 0.35f;

  /// True if it has moved.
  bool follow(const Moment& moment);
  [[nodiscard]] Camera camera(Extent picture) const;
};

}  // namespace cugfx::demo
