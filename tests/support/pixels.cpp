#include "pixels.hpp"

#include <array>
#include <cmath>

namespace cugfx::test {

namespace {

using Channels = std::array<double, 4>;

double half_value(unsigned bits) {
  const int exponent = static_cast<int>((bits >> 10U) & 31U);
  const double fraction = bits & 1023U;
  const double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

template <class T>
T element(std::span<const std::byte> texel, std::size_t index) {
  T value{};
  std::memcpy(&value, &texel[index * sizeof(T)], sizeof(T));
  return value;
}

/// In RGBA order, with sRGB still encoded.
Channels channels_of(Format format, std::span<const std::byte> texel) {
  if (format == Format::r32_float) return {element<float>(texel, 0), 0, 0, 1};
  Channels channels{};
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (format == Format::rgba32_float) {
      channels[i] = element<float>(texel, i);
    } else if (format == Format::rgba16_float) {
      channels[i] = half_value(element<std::uint16_t>(texel, i));
    } else {
      channels[i] = element<std::uint8_t>(texel, i) / 255.0;
    }
  }
  if (format == Format::bgra8_unorm) std::swap(channels[0], channels[2]);
  return channels;
}

Channels expected_channels(Format format, float4 color) {
  if (format == Format::r32_float) return {color.x, 0, 0, 1};
  Channels channels{color.x, color.y, color.z, color.w};
  for (std::size_t i = 0; format == Format::rgba8_srgb && i < 3; ++i) {
    channels[i] = channels[i] <= 0.0031308 ? 12.92 * channels[i] : (1.055 * std::pow(channels[i], 1 / 2.4)) - 0.055;
  }
  return channels;
}

double tolerance_of(Format format, double steps) {
  if (format == Format::rgba16_float) return steps / 1024;
  return format == Format::rgba32_float || format == Format::r32_float ? steps * 1e-6 : steps / 255;
}

}  // namespace

float4 stored_color(Format format, std::span<const std::byte> texel) {
  Channels c = channels_of(format, texel);
  for (std::size_t i = 0; format == Format::rgba8_srgb && i < 3; ++i) {
    c[i] = c[i] <= 0.04045 ? c[i] / 12.92 : std::pow((c[i] + 0.055) / 1.055, 2.4);
  }
  return {static_cast<float>(c[0]), static_cast<float>(c[1]), static_cast<float>(c[2]), static_cast<float>(c[3])};
}

::testing::AssertionResult shows(std::span<const std::byte> texels, Extent extent, Format format,
                                 const Picture& picture, double steps) {
  const std::size_t size = texel_size(format);
  if (texels.size() != extent.count() * size) return ::testing::AssertionFailure() << texels.size() << " bytes";
  const double tolerance = tolerance_of(format, steps);
  for (std::size_t index = 0; index < extent.count(); ++index) {
    const auto x = static_cast<int>(index % extent.width);
    const auto y = static_cast<int>(index / extent.width);
    const Channels actual = channels_of(format, texels.subspan(index * size, size));
    const Channels expected = expected_channels(format, picture(x, y));
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (std::abs(actual[i] - expected[i]) <= tolerance) continue;
      return ::testing::AssertionFailure()
             << to_string(format) << ' ' << to_string(extent) << ": channel " << i << " of (" << x << ", " << y
             << ") is " << actual[i] << ", not " << expected[i];
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace cugfx::test
