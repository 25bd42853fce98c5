#include <algorithm>
#include <limits>
#include <map>

#include "support/errors.hpp"
#include "support/pixels.hpp"
#include "support/texel_model.hpp"

namespace cugfx::test {
namespace {

TEST(Formats, EncodeAndDecodeAsTheModelSays) {
  for (const Format format : uncompressed_formats()) {
    const auto [low, high] = TexelModel(format).span();
    for (int seed = 0; seed < 251; ++seed) {
      // A little past both ends, and down to where floats lose bits.
      for (const float scale : {1.0f, 1e-3f, 1e-7f}) {
        const auto spread = [&, low = low, high = high](float unit) {
          return (low + ((high - low) * ((unit * 1.2f) - 0.1f))) * scale;
        };
        const float4 unit = Pattern{}(seed * 5, seed * 3, seed);
        const float4 color{spread(unit.x), spread(unit.y), spread(unit.z), spread(unit.w)};
        const Texel texel = encode(format, color);
        const auto bytes = std::as_bytes(std::span(&texel, 1)).first(texel_size(format));
        ASSERT_TRUE(shows(bytes, {1, 1}, format, uniform(color)));
        const float4 decoded = decode(format, texel);
        ASSERT_TRUE(shows(std::as_bytes(std::span(&decoded, 1)), {1, 1}, Format::rgba32_float,
                          uniform(stored_color(format, bytes))))
            << to_string(format);
      }
    }
  }
}

TEST(Formats, SmallFloatsAndIntegersSaturate) {
  const float4 wild{1e30f, std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN(), -1e30f};
  for (const Format format :
       {Format::rg11b10_float, Format::rgb9e5_float, Format::rgba32_sint, Format::rgba32_uint, Format::rgba16_snorm}) {
    const Texel texel = encode(format, wild);
    EXPECT_TRUE(shows(std::as_bytes(std::span(&texel, 1)).first(texel_size(format)), {1, 1}, format,
                      uniform({1e30f, 1e30f, 0, -1e30f})));
  }
}

/// The names that the APIs' own conventions give a format, worked out from cugfx's.
std::pair<std::string, std::string> native_names(std::string name) {
  std::ranges::transform(name, name.begin(), [](char letter) { return static_cast<char>(std::toupper(letter)); });
  const std::size_t digits = name.find_first_of("0123456789");
  const std::string bits = name.substr(digits, name.find('_') - digits);
  const std::string number = name.substr(name.find('_') + 1);
  std::string vulkan = "VK_FORMAT_";
  for (const char letter : name.substr(0, digits)) vulkan += letter + bits;
  const std::map<std::string, std::string> suffixes{
      {"UNORM", ""}, {"SNORM", "_SNORM"}, {"UINT", "UI"}, {"SINT", "I"}, {"FLOAT", "F"}};
  return {vulkan + (number == "FLOAT" ? "_S" : "_") + number,
          "GL_" + name.substr(0, digits) + bits + suffixes.at(number)};
}

TEST(Formats, PlainOnesHaveTheNativeFormatsThatTheirNamesSay) {
  const std::vector<std::tuple<Format, std::string, std::string>> rows{
#define CUGFX_ROW(name, channels, encoding, packing, vulkan, internal, ...) {Format::name, #vulkan, #internal},
      CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
  };
  int checked = 0;
  for (const auto& [format, vulkan, gl] : rows) {
    const FormatInfo info = format_info(format);
    if (info.packing != Packing::plain || info.packed() || info.encoding == Encoding::srgb8) continue;
    EXPECT_EQ(std::pair(vulkan, gl), native_names(std::string(to_string(format))));
    ++checked;
  }
  EXPECT_EQ(checked, 36);
}

TEST(Formats, EverySrgbByteSurvivesARoundTrip) {
  for (unsigned byte = 0; byte < 256; ++byte) {
    EXPECT_EQ(encode(Format::rgba8_srgb, decode(Format::rgba8_srgb, {byte * 0x01010101U})).x, byte * 0x01010101U);
  }
}

TEST(Formats, EveryHalfDecodesAsTheToolkitsDoes) {
  for (unsigned bits = 0; bits <= 0xffff; ++bits) {
    const float expected = __half2float(__half_raw{static_cast<unsigned short>(bits)});
    const float actual = decode(Format::rgba16_float, {bits}).x;
    ASSERT_TRUE(actual == expected || (std::isnan(actual) && std::isnan(expected))) << bits;
  }
}

TEST(Formats, EightBitChannelsClampAndTakeNanAsZero) {
  const float4 wild{-3.0f, 7.0f, std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()};
  EXPECT_EQ(encode(Format::rgba8_unorm, wild).x, 0xff00ff00U);
  EXPECT_EQ(encode(Format::rgba8_srgb, wild).x, 0xff00ff00U);
}

TEST(Errors, CarryTheirCodeAndObject) {
  const Error error(ErrorCode::too_large, "albedo", "it is too wide");
  EXPECT_STREQ(error.what(), "'albedo': it is too wide");
  EXPECT_EQ(error.object(), "albedo");
  EXPECT_EQ(Error(ErrorCode::cuda, {}, "no object").object(), "");
  EXPECT_ERROR(out_of_memory, "cudaErrorMemoryAllocation", check(cudaErrorMemoryAllocation, "allocate"));
  EXPECT_ERROR(invalid_argument, "-4", Extent(3, -4));
}

}  // namespace
}  // namespace cugfx::test
