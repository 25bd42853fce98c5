#include "pixels.hpp"

#include <cmath>

#include "texel_model.hpp"

namespace cugfx::test {

float4 stored_color(Format format, std::span<const std::byte> texel) {
  const TexelModel model(format);
  return model.linear(model.stored(texel));
}

std::vector<Format> uncompressed_formats() {
  std::vector<Format> formats;
  for (const Format format : all_formats) {
    if (!to_string(format).starts_with("bc")) formats.push_back(format);
  }
  return formats;
}

::testing::AssertionResult shows(std::span<const std::byte> texels, Extent extent, Format format,
                                 const Picture& picture, double steps) {
  const std::size_t size = texel_size(format);
  if (texels.size() != extent.count() * size) return ::testing::AssertionFailure() << texels.size() << " bytes";
  const TexelModel model(format);
  for (std::size_t index = 0; index < extent.count(); ++index) {
    const auto x = static_cast<int>(index % extent.width);
    const auto y = static_cast<int>(index / extent.width);
    const Channels actual = model.stored(texels.subspan(index * size, size));
    const Channels expected = model.ideal(picture(x, y));
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (actual[i] == expected[i] || std::abs(actual[i] - expected[i]) <= steps * model.step(expected, i)) continue;
      return ::testing::AssertionFailure()
             << to_string(format) << ' ' << to_string(extent) << ": channel " << i << " of (" << x << ", " << y
             << ") is " << actual[i] << ", not " << expected[i];
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace cugfx::test
