#include "stirring.hpp"

#include "vectors.cuh"

namespace cugfx::demo {

namespace {

constexpr double seconds_until_idle = 4;

float3 rainbow(double phase) {
  const auto channel = [phase](double offset) {
    return static_cast<float>(std::pow(0.5 + (0.5 * std::cos(turn * (phase + offset))), 2.5));
  };
  return {channel(0), channel(2.0 / 3), channel(1.0 / 3)};
}

/// Each wanderer follows its own Lissajous curve.
Splat wanderer(int index, double time) {
  const double phase = double{turn} * index / Stirring::most_splats;
  const double rate_x = 0.9 + (0.17 * index);
  const double rate_y = 1.7 - (0.21 * index);
  const double x = (rate_x * time) + phase;
  const double y = (rate_y * time) + (2.3 * phase);
  constexpr double reach = 0.38;
  const auto pair = [](double a, double b) { return float2{static_cast<float>(a), static_cast<float>(b)}; };
  return {pair(0.5 + (reach * std::sin(x)), 0.5 + (reach * std::sin(y))),
          pair(2 * reach * rate_x * std::cos(x), 2 * reach * rate_y * std::cos(y)),
          rainbow((0.05 * time) + (0.23 * index)), 1};
}

}  // namespace

Stirring Stirrer::advance(const Moment& moment) {
  Stirring stirring{.step = moment.step};
  if (moment.drag && moment.step > 0) {
    last_drag_ = moment.time;
    const float2 movement = moment.drag->movement;
    stirring.splats[0] = {
        moment.drag->position, {movement.x / moment.step, movement.y / moment.step}, rainbow(0.2 * moment.time), 2};
  } else if (!last_drag_ || moment.time - *last_drag_ > seconds_until_idle) {
    for (int index = 0; index < Stirring::most_splats; ++index) stirring.splats[index] = wanderer(index, moment.time);
  }
  return stirring;
}

}  // namespace cugfx::demo
