#include <zlib.h>

#include <fstream>

#include "programs/programs.hpp"
#include "support/errors.hpp"

namespace cugfx::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using ::testing::HasSubstr;
using testing::Pixels;

template <class T>
Pixels row_of(Format format, const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.size() / texel_size(format), format, {bytes.begin(), bytes.end()}};
}

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
          static_cast<char>(value)};
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), static_cast<uInt>(body.size())));
}

/// One row, as the PNG specification lays it out.
std::string png_of(std::size_t width, char bits, char color_type, const std::string& row,
                   const std::string& more_chunks = {}) {
  const std::string filtered = '\0' + row;
  std::string packed(256, '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(filtered.data()),
           filtered.size());
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR", big_endian(width) + big_endian(1) + bits + color_type + "\0\0\0"s) +
         more_chunks + chunk("IDAT", packed.substr(0, size)) + chunk("IEND", "");
}

class Compare : public FolderTest {
 protected:
  testing::CompareOptions options(float tolerance = 0) {
    return {.tolerance = tolerance, .folder = file("failures"), .update = false};
  }

  testing::Comparison with_file(const Pixels& actual, const std::string& contents) {
    std::ofstream(file("reference.png"), std::ios::binary) << contents;
    return compare(actual, file("reference.png"), options());
  }
};

TEST_F(Compare, GreyPaletteAnd16BitFilesReadAsTheyLook) {
  EXPECT_TRUE(with_file(row_of<std::uint8_t>(Format::r8_unorm, {7, 200}), png_of(2, 8, 0, "\x07\xc8")));
  EXPECT_TRUE(with_file(row_of<std::uint8_t>(Format::r8_unorm, {255, 0, 255}), png_of(3, 1, 0, "\xa0")));
  EXPECT_TRUE(with_file(row_of<unsigned>(Format::rgba8_srgb, {0x80070707}),
                        png_of(1, 8, 4, "\x07\x80", chunk("gAMA", big_endian(45455)))));
  EXPECT_TRUE(with_file(row_of<unsigned>(Format::bgra8_unorm, {0xff040506, 0x40010203}),
                        png_of(2, 4, 3, "\x10", chunk("PLTE", "\1\2\3\4\5\6") + chunk("tRNS", "\x40"))));
  EXPECT_TRUE(with_file(row_of<std::uint16_t>(Format::r16_unorm, {0x1234}), png_of(1, 16, 0, "\x12\x34")));
  EXPECT_FALSE(with_file(row_of<std::uint16_t>(Format::r16_unorm, {0x1235}), png_of(1, 16, 0, "\x12\x34")));
}

TEST_F(Compare, AFileThatIsNoPngFailsWithTheCause) {
  const Pixels grey = row_of<std::uint8_t>(Format::r8_unorm, {7});
  for (const std::string& contents : {""s, "version 1\noid sha256:0\n"s, png_of(1, 8, 0, "\x07").substr(0, 45)})
    EXPECT_THAT(with_file(grey, contents).message, HasSubstr("not a whole PNG"));
  EXPECT_THAT(with_file(grey, png_of(1 << 20, 8, 0, "\x07")).message, HasSubstr("16384"));
}

TEST_F(Compare, AFailureGivesTheCountTheFirstTexelAndThreePictures) {
  const Pixels expected = row_of<std::uint8_t>(Format::r8_unorm, {10, 20, 30, 40});
  const Pixels actual = row_of<std::uint8_t>(Format::r8_unorm, {11, 22, 30, 90});
  testing::CompareOptions step = options(1.0f / 255);
  step.name = "a/../b";
  const testing::Comparison result = compare(actual, expected, step);
  EXPECT_EQ(result.differing, 2);
  EXPECT_EQ(result.first, Offset(1));
  EXPECT_THAT(result.message, ::testing::AllOf(HasSubstr("2 of 4"), HasSubstr("(1, 0)")));
  EXPECT_TRUE(compare(actual, file("failures/a_.._b.actual.png"), options()));
  EXPECT_TRUE(compare(expected, file("failures/a_.._b.expected.png"), options()));
  EXPECT_TRUE(compare(row_of<unsigned>(Format::rgba8_unorm, {0xff404040, 0xff0000ff, 0xff000000, 0xff0000ff}),
                      file("failures/a_.._b.difference.png"), options()));
  step.allowed = 2;
  EXPECT_TRUE(compare(actual, expected, step));
  EXPECT_THAT(compare(actual, row_of<float>(Format::r32_float, {0}), step).message, HasSubstr("4x1, not 1x1"));
}

TEST_F(Compare, NanEqualsOnlyNanAndBadPixelsAreRefused) {
  const Pixels nan = row_of<float>(Format::r32_float, {NAN, INFINITY});
  EXPECT_TRUE(compare(nan, nan, options()));
  EXPECT_EQ(compare(nan, row_of<float>(Format::r32_float, {0, 0}), options(1e9f)).differing, 2);
  EXPECT_ERROR(invalid_argument, "tolerance", compare(nan, nan, options(NAN)));
  EXPECT_ERROR(invalid_argument, "0 bytes", compare(Pixels{2}, nan, options()));
}

TEST_F(Compare, AReferenceIsWrittenOnlyWhenThatIsAskedFor) {
  const Pixels first = row_of<unsigned>(Format::rgba8_unorm, {1, 2});
  const Pixels second = row_of<unsigned>(Format::rgba8_unorm, {3, 99});
  const fs::path reference = file("new/reference.png");
  EXPECT_THAT(compare(first, reference, options()).message, HasSubstr("CUGFX_UPDATE_REFERENCES"));
  EXPECT_FALSE(fs::exists(reference));
  EXPECT_TRUE(compare(first, reference, {.update = true}));
  EXPECT_FALSE(compare(second, reference, options()));
  EXPECT_TRUE(compare(first, reference, options()));
  EXPECT_TRUE(compare(second, reference, {.update = true}));
  EXPECT_THAT(compare(row_of<float>(Format::r32_float, {0, 4}), reference, {.update = true}).message,
              HasSubstr("cannot hold"));
  EXPECT_TRUE(compare(second, reference, options()));
}

}  // namespace
}  // namespace cugfx::test
