#pragma once

// A model of the formats that shares no code with the library's.

#include <gtest/gtest.h>

#include <functional>

#include <cugfx/core.hpp>

namespace cugfx::test {

using Picture = std::function<float4(int x, int y)>;

/// Differs from texel to texel and from channel to channel, on the 8-bit grid.
struct Pattern {
  __host__ __device__ float4 operator()(int x, int y, int seed) const {
    const auto level = [](int value) { return static_cast<float>(value % 251) / 255.0f; };
    return {level(x + seed), level(y + (3 * seed)), level((x / 7) + (5 * y) + 11), level((3 * x) + y + 100)};
  }
};

inline Picture pattern(int seed) {
  return [seed](int x, int y) { return Pattern{}(x, y, seed); };
}

inline Picture uniform(float4 color) {
  return [color](int /*x*/, int /*y*/) { return color; };
}

/// What sampling gives for a stored texel.
float4 stored_color(Format format, std::span<const std::byte> texel);

/// Whether the texels hold the picture. `steps` is in units of an 8-bit step; float formats are held closer.
::testing::AssertionResult shows(std::span<const std::byte> texels, Extent extent, Format format,
                                 const Picture& picture, double steps = 0.51);

}  // namespace cugfx::test
