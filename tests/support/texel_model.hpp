#pragma once

// A model of the formats that goes by their names, and shares no code with the library's.

#include <array>
#include <span>
#include <string>
#include <vector>

#include <cugfx/format.hpp>

namespace cugfx::test {

using Channels = std::array<double, 4>;

class TexelModel {
 public:
  explicit TexelModel(Format format);

  /// In RGBA order, with sRGB still encoded.
  [[nodiscard]] Channels stored(std::span<const std::byte> texel) const;
  /// What `stored` should give for a linear colour, before rounding.
  [[nodiscard]] Channels ideal(float4 color) const;
  /// The distance between neighbouring values of a channel, around such a texel.
  [[nodiscard]] double step(const Channels& ideal, std::size_t channel) const;
  /// What a kernel should get for stored channels.
  [[nodiscard]] float4 linear(Channels stored) const;

  /// The range that tests should span. For floats it is only a part.
  [[nodiscard]] float2 span() const;
  [[nodiscard]] bool integer() const { return number_ == Number::uint || number_ == Number::sint; }

 private:
  enum class Number : std::uint8_t { unorm, snorm, srgb, uint, sint, floating };

  struct Field {
    std::size_t channel;
    unsigned first_bit;
    unsigned bits;
  };

  [[nodiscard]] double highest(const Field& field) const;
  [[nodiscard]] double lowest(const Field& field) const;

  std::vector<Field> fields_;
  Number number_{};
  bool shared_exponent_ = false;
};

/// A compressed block whose texels all have one colour, which differs with the seed.
struct UniformBlock {
  UniformBlock(Format format, unsigned seed);

  std::vector<std::byte> bytes;
  float4 color{};
};

}  // namespace cugfx::test
