#include "camera.hpp"

#include "vectors.cuh"

namespace cugfx::demo {

std::array<float, 16> Camera::transform() const {
  const float3 x = right * (1 / dot(right, right));
  const float3 y = down * (1 / dot(down, down));
  // clang-format off
  return {x.x,          y.x,          forward.x,                    forward.x,
          x.y,          y.y,          forward.y,                    forward.y,
          x.z,          y.z,          forward.z,                    forward.z,
          -dot(x, eye), -dot(y, eye), -dot(forward, eye) - nearest, -dot(forward, eye)};
  // clang-format on
}

bool Orbit::follow(const Moment& moment) {
  if (!moment.drag || length(moment.drag->movement) == 0) return false;
  yaw -= 5 * moment.drag->movement.x;
  pitch = clamp(pitch + (3 * moment.drag->movement.y), 0.03f, 1.5f);
  return true;
}

Camera Orbit::camera(Extent picture) const {
  const float3 back{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
  const float3 right = normalize(cross({0, 1, 0}, back));
  const float aspect = static_cast<float>(picture.width) / static_cast<float>(picture.height);
  return {target + (back * distance), back * -1.0f, right * (spread * aspect), cross(right, back) * spread};
}

}  // namespace cugfx::demo
