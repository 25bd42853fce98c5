// The ready-made passes, against references that share no code with them.

#include <cfloat>
#include <cmath>

#include <cugfx/kernels.hpp>

#include "support/interop_test.hpp"

namespace cugfx::test {
namespace {

using namespace kernels;

class ReadyMade : public InteropTest {
 protected:
  static constexpr int width = 37;
  static constexpr int height = 11;

  template <class T>
  Buffer<T> buffer_of(const std::vector<T>& values) {
    auto buffer = gfx().working_buffer<T>(values.size(), "values");
    buffer.upload(values);
    return buffer;
  }

  Image image_of(Extent extent, const Picture& picture) {
    std::vector<float4> texels;
    texels.reserve(extent.count());
    for (std::size_t i = 0; i < extent.count(); ++i)
      texels.push_back(picture(static_cast<int>(i % extent.width), static_cast<int>(i / extent.width)));
    Image image = gfx().working_image({extent, Format::rgba32_float});
    image.upload(std::as_bytes(std::span(texels)));
    return image;
  }

  /// The pattern in a tensor whose padding is `gap`.
  template <class T>
  static std::vector<T> tensor_of(const TensorLayout& layout, float largest, T gap) {
    const auto channels = static_cast<std::size_t>(layout.channels);
    const bool planar = layout.order == Order::chw;
    const std::size_t row = layout.row_pitch != 0 ? layout.row_pitch : width * (planar ? 1 : channels);
    const std::size_t plane = layout.plane_pitch != 0 ? layout.plane_pitch : row * height;
    std::vector<T> values(planar ? plane * channels : plane, gap);
    for (std::size_t i = 0; i < channels * width * height; ++i) {
      const std::array<std::size_t, 3> at{i % width, i / width % height, i / width / height};
      const auto [x, y, c] = at;
      const float4 color = Pattern{}(static_cast<int>(x), static_cast<int>(layout.flip ? height - 1 - y : y), 3);
      const float value = std::array{color.x, color.y, color.z, color.w}.at(c) * largest;
      values[(y * row) + (planar ? (c * plane) + x : (x * channels) + c)] = T(largest > 1 ? std::round(value) : value);
    }
    return values;
  }

  template <class T>
  void expect_round_trips(float largest) {
    const auto image = share({width, height});
    for (const TensorLayout& layout :
         {TensorLayout{}, TensorLayout{.channels = 3, .flip = true}, TensorLayout{.channels = 1, .row_pitch = 41},
          TensorLayout{.channels = 3, .order = Order::chw}, TensorLayout{4, Order::chw, 40, 500, true}}) {
      const std::vector<T> values = tensor_of(layout, largest, T(7.0f));
      const auto back = buffer_of(std::vector(values.size(), T(7.0f)));
      Graph graph;
      to_image(graph, *image, buffer_of(values), layout);
      from_image(graph, back, *image, layout);
      run(graph);
      EXPECT_TRUE(shows(*image, [&](int x, int y) {
        const float4 c = Pattern{}(x, y, 3);
        return layout.channels == 1 ? float4{c.x, c.x, c.x, 1} : float4{c.x, c.y, c.z, layout.channels == 4 ? c.w : 1};
      }));
      EXPECT_TRUE(std::ranges::equal(back.download(), values, [](T a, T b) {
        return std::abs(static_cast<float>(a) - static_cast<float>(b)) < 1e-3;
      }));
    }
  }
};
CUGFX_ON_COMBINATIONS(ReadyMade);

TEST_P(ReadyMade, TensorsOfEveryElementAndLayout) {
  expect_round_trips<std::uint8_t>(255);
  expect_round_trips<std::uint16_t>(65535);
  expect_round_trips<__half>(1);
  expect_round_trips<float>(1);
}

TEST_P(ReadyMade, BytesReachAnSrgbImageUnchangedUnlessTheyAreLinear) {
  const std::vector bytes = tensor_of<std::uint8_t>({}, 255, 0);
  const auto stored = share({width, height}, Format::rgba8_srgb);
  const auto linear = share({width, height}, Format::rgba8_srgb);
  const auto back = buffer_of(std::vector<std::uint8_t>(bytes.size()));
  Immediate now;
  to_image(now, *stored, buffer_of(bytes));
  to_image(now, *linear, buffer_of(bytes), {.transfer = Transfer::linear});
  from_image(now, back, *stored);
  EXPECT_TRUE(std::ranges::equal(renderer().read(*stored), std::as_bytes(std::span(bytes))));
  EXPECT_EQ(back.download(), bytes);
  EXPECT_TRUE(shows(*linear, pattern(3)));
}

/// The coefficients as they are usually printed, for U and V from -0.5 to 0.5.
float4 rgb_of(YuvMatrix matrix, double y, double u, double v) {
  const std::array<std::array<double, 4>, 3> table{{{1.402, -0.344136, -0.714136, 1.772},
                                                    {1.5748, -0.187324, -0.468124, 1.8556},
                                                    {1.4746, -0.164553, -0.571353, 1.8814}}};
  const auto& k = table.at(static_cast<std::size_t>(matrix));
  const auto unit = [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); };
  return {unit(y + (k[0] * v)), unit(y + (k[1] * u) + (k[2] * v)), unit(y + (k[3] * u)), 1};
}

class Yuv : public ReadyMade {
 protected:
  // Chroma is a ramp, so that interpolating it gives the ramp's value at each pixel's own place.
  static double luma_at(int x, int y) { return ((x * 7) + (y * 13)) % 256; }
  static double u_at(double column, double row) { return 40 + (8 * column) + (4 * row); }
  static double v_at(double column, double row) { return 220 - (2 * column) - (24 * row); }

  template <class T>
  void expect_frame(YuvLayout layout, ChromaSiting siting = ChromaSiting::left) {
    constexpr int step = sizeof(T) == 1 ? 1 : 4;
    const auto sample = [](double value) { return static_cast<T>(value * (sizeof(T) == 1 ? 1 : 256)); };
    const std::size_t pitch = layout.row_pitch != 0 ? layout.row_pitch : 38;
    const std::size_t chroma = layout.chroma_offset != 0 ? layout.chroma_offset : pitch * height;
    std::vector<T> frame(chroma + (pitch * 6));
    for (int i = 0; i < width * height; ++i) {
      const Offset at{i % width, i / width};
      const int column = i % width / 2;
      const int row = i / width / 2;
      frame[(at.y * pitch) + at.x] = sample(luma_at(i % width, i / width));
      frame[chroma + (at.y / 2 * pitch) + (at.x / 2 * 2)] = sample(u_at(column, row));
      frame[chroma + (at.y / 2 * pitch) + (at.x / 2 * 2) + 1] = sample(v_at(column, row));
    }
    const auto image = share({width, height}, Format::rgba16_float);
    Graph graph;
    yuv_to_image(graph, *image, buffer_of(frame), layout);
    run(graph);

    const double full = ((256.0 * step) - 1) / step;
    const bool limited = layout.range == YuvRange::limited;
    EXPECT_TRUE(shows(*image, [&](int x, int row) {
      const int y = layout.flip ? height - 1 - row : row;
      const double place = std::clamp((y - (siting == ChromaSiting::top_left ? 0 : 0.5)) / 2, 0.0, 5.0);
      const double column = std::max((x - (siting == ChromaSiting::center ? 0.5 : 0)) / 2, 0.0);
      const auto centred = [&](double code) { return (code - 128) / (limited ? 224 : full); };
      return rgb_of(layout.matrix, limited ? (luma_at(x, y) - 16) / 219 : luma_at(x, y) / full,
                    centred(u_at(column, place)), centred(v_at(column, place)));
    }));
  }
};
CUGFX_ON_COMBINATIONS(Yuv);

TEST_P(Yuv, Nv12AndP010InEveryMatrixAndRange) {
  for (const YuvMatrix matrix : {YuvMatrix::bt601, YuvMatrix::bt709, YuvMatrix::bt2020}) {
    for (const YuvRange range : {YuvRange::limited, YuvRange::full}) {
      ChromaSiting standard = matrix == YuvMatrix::bt2020 ? ChromaSiting::top_left : ChromaSiting::left;
      if (matrix == YuvMatrix::bt601 && range == YuvRange::full) standard = ChromaSiting::center;
      expect_frame<std::uint8_t>({matrix, range}, standard);
      expect_frame<std::uint16_t>({matrix, range, 64, 1024, true}, standard);
    }
  }
  expect_frame<std::uint8_t>({.row_pitch = 39});
  expect_frame<std::uint16_t>({.chroma_offset = 1023});
  expect_frame<std::uint8_t>({.matrix = YuvMatrix::bt2020, .siting = ChromaSiting::left});
  expect_frame<std::uint8_t>({.siting = ChromaSiting::center}, ChromaSiting::center);
}

/// The tent filter's mean of the pattern, for one pixel.
float4 tent_mean(Extent from, Extent to, int x, int y) {
  const auto weight = [](int pixel, int texel, std::size_t pixels, std::size_t texels) {
    const double ratio = static_cast<double>(texels) / static_cast<double>(pixels);
    return 1 - (std::abs(texel + 0.5 - ((pixel + 0.5) * ratio)) / std::max(1.0, ratio));
  };
  std::array<double, 5> sums{};
  for (int row = 0; std::cmp_less(row, from.height); ++row) {
    const double down = weight(y, row, to.height, from.height);
    for (int column = 0; down > 0 && std::cmp_less(column, from.width); ++column) {
      const double w = weight(x, column, to.width, from.width) * down;
      if (w <= 0) continue;
      const float4 c = Pattern{}(column, row, 9);
      sums = {sums[0] + (c.x * w), sums[1] + (c.y * w), sums[2] + (c.z * w), sums[3] + (c.w * w), sums[4] + w};
    }
  }
  const auto mean = [&](std::size_t i) { return static_cast<float>(sums.at(i) / sums[4]); };
  return {mean(0), mean(1), mean(2), mean(3)};
}

TEST_P(ReadyMade, ScalingMatchesATentFilter) {
  // Several tiles wide, so that a strong reduction has more columns than it can sum at once.
  const Extent from{301, 21};
  Immediate now;
  const Image floats = image_of(from, pattern(9));
  for (const Format format : {Format::rgba32_float, Format::rgba8_unorm, Format::rgba16_unorm}) {
    const Image converted = gfx().working_image({from, format});
    scale(now, converted, floats);
    const auto smooth = share({2, 2});
    Graph graph;
    scale(graph, *smooth, converted);
    for (const Extent to : {from, Extent{1, 1}, Extent{7, 40}, Extent{150, 10}, Extent{701, 3}}) {
      smooth->resize(to);
      run(graph);
      EXPECT_TRUE(shows(*smooth, [&](int x, int y) { return tent_mean(from, to, x, y); }))
          << to_string(format) << " to " << to_string(to);
    }
  }
}

TEST_P(ReadyMade, ALargeImageIsScaledInTallTiles) {
  const Extent from{3, 41};
  const Extent to{130, 16003};
  const auto smooth = share(to);
  Graph graph;
  scale(graph, *smooth, image_of(from, pattern(9)));
  run(graph);
  EXPECT_TRUE(shows(*smooth, [&](int x, int y) { return tent_mean(from, to, x, y); }));
}

TEST_P(ReadyMade, NearestScalingKeepsEveryBitOfAnInteger) {
  const std::array<unsigned, 2> ids{16'777'217, 0xfffffffe};
  const Image small = gfx().working_image({{2, 1}, Format::r32_uint});
  const Image large = gfx().working_image({{4, 1}, Format::r32_uint});
  small.upload(std::as_bytes(std::span(ids)));
  Graph graph;
  scale(graph, large, small, Filter::nearest);
  run(graph);
  std::vector<unsigned> got(4);
  Immediate().copy(got, large);
  EXPECT_THAT(got, ::testing::ElementsAre(ids[0], ids[0], ids[1], ids[1]));
}

TEST_P(ReadyMade, NearestScalingRepeatsTexels) {
  const Image source = image_of({width, height}, pattern(9));
  const auto blocks = share({width * 3, height * 2});
  Graph graph;
  scale(graph, *blocks, source, Filter::nearest);
  run(graph);
  EXPECT_TRUE(shows(*blocks, [](int x, int y) { return Pattern{}(x / 3, y / 2, 9); }));
}

TEST_P(ReadyMade, MipsKeepTheLargestFloatAndConfineInfinity) {
  const float infinity = std::numeric_limits<float>::infinity();
  // With an odd width, two pixels share the infinite texel.
  for (const std::size_t side : {48U, 49U}) {
    const Image source = gfx().working_image({.extent = {side, 2}, .format = Format::r32_float, .levels = 2});
    std::vector<float> texels(side * 2, FLT_MAX);
    texels[20] = infinity;
    source.upload(std::as_bytes(std::span(texels)));
    Graph graph;
    generate_mips(graph, source);
    run(graph);
    std::vector<float> halved(24);
    Immediate().copy(halved, source.level(1));
    std::vector<float> expected(24, FLT_MAX);
    expected[side == 48 ? 10 : 9] = expected[10] = infinity;
    const auto close = side == 48 ? ::testing::FloatEq() : ::testing::FloatNear(FLT_MAX * 1e-6f);
    EXPECT_THAT(halved, ::testing::Pointwise(close, expected));
  }
}

TEST_P(ReadyMade, ReducingManyTimesOverKeepsHugeAndTinyValues) {
  const float4 color{FLT_MAX, -FLT_MAX, 1e36f, 1e-30f};
  const Image source = image_of({300, 48}, [&](int /*x*/, int /*y*/) { return color; });
  const Image mean = gfx().working_image({{1, 1}, Format::rgba32_float});
  Graph graph;
  scale(graph, mean, source);
  run(graph);
  std::vector<float> got(4);
  Immediate().copy(got, mean);
  EXPECT_THAT((std::array{got[0] / color.x, got[1] / color.y, got[2] / color.z, got[3] / color.w}),
              ::testing::Each(::testing::FloatNear(1, 1e-5f)));
}

TEST_P(ReadyMade, ToneCurvesGiveKnownValues) {
  const float infinity = std::numeric_limits<float>::infinity();
  const Image source = image_of({2, 1}, [&](int x, int /*y*/) {
    return x == 0 ? float4{0.09f, 0.5f, 2, 0.4f} : float4{-1, std::nanf(""), infinity, 1};
  });
  const auto result = share({2, 1}, Format::rgba16_float);
  for (const auto& [curve, expected] : {std::pair{ToneCurve::clamp, float4{0.18f, 1, 1, 0.4f}},
                                        {ToneCurve::reinhard, {0.152542f, 0.5f, 0.8f, 0.4f}},
                                        {ToneCurve::aces, {0.266899f, 0.803797f, 0.973417f, 0.4f}}}) {
    Graph graph;
    const auto exposure = graph.param(1.0f);
    tone_map(graph, *result, source, curve, exposure);
    exposure.set(2);
    run(graph);
    EXPECT_TRUE(shows(*result, [first = expected](int x, int /*y*/) { return x == 0 ? first : float4{0, 0, 1, 1}; }));
  }
}

TEST_P(ReadyMade, TakeOthersMemoryAndRefuseWhatDoesNotFit) {
  const auto image = share({2, 2});
  const std::vector<float> grey(4, 1.0f);
  const Buffer<float> on_device = on_gpu() ? make_buffer(grey) : Buffer<float>();
  const std::span<const float> foreign = on_gpu() ? std::span<const float>(on_device.view()) : grey;
  Graph graph;
  to_image(graph, *image, foreign, {.channels = 1});
  gfx().run(graph);

  Immediate now;
  const auto values = buffer_of(std::vector<std::uint8_t>(15));
  EXPECT_ERROR(out_of_range, "'values'", to_image(now, *image, values));
  EXPECT_ERROR(invalid_argument, "not 2", to_image(now, *image, Param(Strided{.channels = 2})));
  EXPECT_ERROR(invalid_argument, "one slice",
               from_image(now, values, gfx().working_image({.extent = {1, 1}, .layers = 2})));
  EXPECT_ERROR(out_of_range, "'values'", to_image(now, *image, values, {3, Order::chw, 0, ~std::size_t{0}}));
  EXPECT_ERROR(out_of_range, "'values'", yuv_to_image(now, *image, values.slice(0, 5)));
  EXPECT_ERROR(invalid_argument, "row pitch", to_image(now, *image, values, {.channels = 3, .row_pitch = 5}));
  EXPECT_ERROR(invalid_argument, "not 2", to_image(now, *image, values, {.channels = 2}));
  EXPECT_ERROR(unsupported_format, "NV12", yuv_to_image(now, *image, foreign));
  EXPECT_ERROR(invalid_argument, "both sides", scale(now, *image, *image));
  EXPECT_ERROR(invalid_argument, "3x3", tone_map(now, *image, gfx().working_image({{3, 3}})));
  EXPECT_TRUE(shows(*image, uniform({1, 1, 1, 1})));
  image->resize({3, 2});
  EXPECT_ERROR(out_of_range, "4 elements", gfx().run(graph));
}

}  // namespace
}  // namespace cugfx::test
