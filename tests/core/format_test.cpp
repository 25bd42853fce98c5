#include <limits>

#include "support/errors.hpp"
#include "support/pixels.hpp"

namespace cugfx::test {
namespace {

TEST(Formats, EncodeAsTheModelSays) {
  for (const Format format : all_formats) {
    for (int seed = 0; seed < 251; ++seed) {
      const Texel texel = encode(format, Pattern{}(0, 0, seed));
      const auto bytes = std::as_bytes(std::span(&texel, 1)).first(texel_size(format));
      ASSERT_TRUE(shows(bytes, {1, 1}, format, pattern(seed)));
      const float4 decoded = decode(format, texel);
      const float4 expected = stored_color(format, bytes);
      ASSERT_TRUE(shows(std::as_bytes(std::span(&decoded, 1)), {1, 1}, Format::rgba32_float, uniform(expected)));
    }
  }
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
