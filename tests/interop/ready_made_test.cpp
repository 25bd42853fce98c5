// The ready-made passes for tensors and tone curves.

#include "support/ready_made.hpp"

#include <cuda_bf16.h>

#include <cmath>

namespace cugfx::test {
namespace {

using namespace kernels;

class ReadyMade : public ReadyMadeTest {
 protected:
  /// The pattern in a tensor whose padding is `gap`.
  template <class T>
  static std::vector<T> tensor_of(const TensorLayout& layout, float largest, T gap, std::size_t columns = width,
                                  std::size_t rows = height) {
    const auto channels = static_cast<std::size_t>(layout.channels);
    const bool planar = layout.order == Order::chw;
    const std::size_t row = layout.row_pitch != 0 ? layout.row_pitch : columns * (planar ? 1 : channels);
    const std::size_t plane = layout.plane_pitch != 0 ? layout.plane_pitch : row * rows;
    std::vector<T> values(planar ? plane * channels : plane, gap);
    for (std::size_t i = 0; i < channels * columns * rows; ++i) {
      const std::array<std::size_t, 3> at{i % columns, i / columns % rows, i / columns / rows};
      const auto [x, y, c] = at;
      const float4 color = Pattern{}(static_cast<int>(x), static_cast<int>(layout.flip ? rows - 1 - y : y), 3);
      const float value = std::array{color.x, color.y, color.z, color.w}.at(c) * largest;
      values[(y * row) + (planar ? (c * plane) + x : (x * channels) + c)] = T(largest > 1 ? std::round(value) : value);
    }
    return values;
  }

  template <class T>
  static bool are_close(const std::vector<T>& actual, const std::vector<T>& expected) {
    return std::ranges::equal(actual, expected,
                              [](T a, T b) { return std::abs(static_cast<float>(a) - static_cast<float>(b)) < 1e-3; });
  }

  template <class T>
  void expect_round_trips(float largest, std::size_t columns) {
    const auto image = share({columns, height});
    for (const TensorLayout& layout :
         {TensorLayout{}, TensorLayout{.channels = 3, .flip = true}, TensorLayout{.channels = 1, .row_pitch = 41},
          TensorLayout{.channels = 3, .order = Order::chw}, TensorLayout{4, Order::chw, 40, 500, true},
          TensorLayout{.channels = 1, .row_pitch = 44}, TensorLayout{.channels = 2}}) {
      const std::vector<T> values = tensor_of(layout, largest, T(7.0f), columns);
      const auto back = buffer_of(std::vector(values.size(), T(7.0f)));
      Graph graph;
      to_image(graph, *image, buffer_of(values), layout);
      from_image(graph, back, *image, layout);
      run(graph);
      EXPECT_TRUE(shows(*image, [&](int x, int y) {
        const float4 c = Pattern{}(x, y, 3);
        return layout.channels == 1 ? float4{c.x, c.x, c.x, 1}
                                    : float4{c.x, c.y, layout.channels > 2 ? c.z : 0, layout.channels == 4 ? c.w : 1};
      }));
      EXPECT_TRUE(are_close(back.download(), values));
    }
  }

  /// Threads trade their numbers in the image's whole tiles, and not at its edges. Each row has one element of padding.
  template <class T>
  void expect_unaligned_rows(const Image& image, float largest) {
    const auto [columns, rows, slices] = image.extent();
    for (std::size_t form = 0; form < 8; ++form) {
      const std::size_t channels = 1 + (form % 4);
      const bool planar = form >= 4;
      const std::size_t pitch = (columns * (planar ? 1 : channels)) + 1;
      const TensorLayout layout{static_cast<int>(channels), planar ? Order::chw : Order::hwc, pitch};
      const std::vector<T> expected = tensor_of(layout, largest, T(7.0f), columns, rows);
      const auto tensor = buffer_of(std::vector(expected.size(), T(7.0f)));
      Graph graph;
      from_image(graph, tensor, image, layout);
      run(graph);
      EXPECT_TRUE(are_close(tensor.download(), expected)) << "form " << form;
    }
  }
};
CUGFX_ON_COMBINATIONS(ReadyMade);

TEST_P(ReadyMade, AnImageOfManyTilesGoesIntoRowsThatAreNotAligned) {
  const Image image = image_of({150, 43}, pattern(3));
  expect_unaligned_rows<std::uint8_t>(image, 255);
  expect_unaligned_rows<__half>(image, 1);
  expect_unaligned_rows<double>(image, 1);
}

TEST_P(ReadyMade, TensorsOfEveryElementAndLayout) {
  // Rows of 40 pixels start on a multiple of four elements, and take wide loads.
  for (const std::size_t columns : {37U, 40U}) {
    expect_round_trips<std::uint8_t>(255, columns);
    expect_round_trips<std::uint16_t>(65535, columns);
    expect_round_trips<__half>(1, columns);
    expect_round_trips<float>(1, columns);
  }
  expect_round_trips<double>(1, 40);
  expect_round_trips<std::int32_t>(255, 40);
  expect_round_trips<std::uint32_t>(255, 37);
  expect_round_trips<std::int64_t>(255, 40);
  expect_round_trips<std::uint64_t>(255, 37);
}

TEST_P(ReadyMade, NarrowSignedAndTruthValuesSpanBlackToWhite) {
  const auto image = share({4, 1}, Format::rgba32_float);
  const auto expect = [&]<class T>(const std::array<T, 4>& values, std::array<float, 4> greys) {
    const auto tensor = gfx().working_buffer<T>(8);
    tensor.slice(0, 4).upload(values);
    Graph graph;
    to_image(graph, *image, tensor.slice(0, 4), {.channels = 1});
    from_image(graph, tensor.slice(4, 4), *image, {.channels = 1});
    run(graph);
    EXPECT_TRUE(shows(*image, [&](int x, int /*y*/) {
      const float grey = greys.at(static_cast<std::size_t>(x));
      return float4{grey, grey, grey, 1};
    }));
    std::array<T, 4> back{};
    Immediate().copy(back, tensor.slice(4, 4));
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(back)), std::as_bytes(std::span(values))));
  };
  expect(std::array{true, false, false, true}, {1, 0, 0, 1});
  expect(std::array<std::int8_t, 4>{0, 127, -127, 0}, {0, 1, -1, 0});
  expect(std::array<std::int16_t, 4>{32767, 0, -32767, 0}, {1, 0, -1, 0});
  expect(std::array<__nv_bfloat16, 4>{0.25f, 1.0f, -3.0f, 0.0f}, {0.25f, 1, -3, 0});
}

TEST_P(ReadyMade, WideIntegersKeepEveryBit) {
  const std::vector<std::int64_t> ids{16'777'217, 0xfffffffe, -5, std::int64_t{1} << 40U, 3};
  const Image image = gfx().working_image({{5, 1}, Format::r32_uint});
  const auto back = buffer_of(std::vector<std::uint32_t>(5));
  Graph graph;
  to_image(graph, image, buffer_of(ids), {.channels = 1});
  from_image(graph, back, image, {.channels = 1});
  run(graph);
  EXPECT_THAT(back.download(), ::testing::ElementsAre(16'777'217, 0xfffffffe, 0, 0xffffffff, 3));
}

TEST_P(ReadyMade, ARangeAndAColourMapGiveKnownColours) {
  const auto depths = buffer_of(std::vector{-7.0f, -1.0f, 1.0f, 3.0f, std::nanf("")});
  const auto image = share({5, 1});
  const auto expect = [&](ColorMap map, const std::array<unsigned, 3>& low_middle_and_high) {
    Immediate now;
    to_image(now, *image, depths, {.channels = 1, .range = {-1, 3}, .color_map = map});
    EXPECT_TRUE(shows(
        *image,
        [&](int x, int /*y*/) {
          const unsigned rgb = low_middle_and_high.at(x == 2 || x == 3 ? static_cast<std::size_t>(x - 1) : 0);
          const auto channel = [rgb](unsigned shift) { return static_cast<float>((rgb >> shift) & 255U) / 255; };
          return float4{channel(16), channel(8), channel(0), 1};
        },
        1.6));
  };
  // These are the colours that Matplotlib gives.
  expect(ColorMap::viridis, {0x440154, 0x21918c, 0xfde725});
  expect(ColorMap::magma, {0x000004, 0xb73779, 0xfcfdbf});
  expect(ColorMap::turbo, {0x30123b, 0xa4fc3c, 0x7a0403});
  expect(ColorMap::coolwarm, {0x3b4cc0, 0xdddcdc, 0xb40426});
  expect(ColorMap::grey, {0, 0x808080, 0xffffff});

  Immediate now;
  from_image(now, depths, *image, {.channels = 1, .range = {10, 20}});
  EXPECT_THAT(depths.download(),
              ::testing::Pointwise(::testing::FloatNear(0.03f), {10.0f, 10.0f, 15.0f, 20.0f, 10.0f}));
  EXPECT_ERROR(invalid_argument, "one channel", to_image(now, *image, depths, {.color_map = ColorMap::turbo}));
  EXPECT_ERROR(invalid_argument, "range", to_image(now, *image, depths, {.channels = 1, .range = {0, INFINITY}}));
  EXPECT_ERROR(unsupported_format, "no range",
               to_image(now, gfx().working_image({{5, 1}, Format::r8_uint}), depths, {.channels = 1, .range = {0, 9}}));
}

TEST_P(ReadyMade, ATensorOfAnotherSizeIsStretched) {
  const auto image = share({2, 2});
  Graph graph;
  to_image(graph, *image, buffer_of(tensor_of<float>({}, 1, 0)), {.size = Extent{width, height}});
  for (const Extent to : {Extent{width, height}, Extent{90, 31}, Extent{5, 3}}) {
    image->resize(to);
    run(graph);
    EXPECT_TRUE(shows(*image, [&](int x, int y) { return tent_mean({width, height}, to, x, y, 3); })) << to_string(to);
  }
  EXPECT_ERROR(too_large, "131072", to_image(graph, *image, Param(Strided{}), Extent{200'000, 1}));
}

TEST_P(ReadyMade, OrdinaryHostMemoryIsReadAndWrittenInEachRun) {
  const TensorLayout layout{.channels = 3, .row_pitch = 120};
  const std::vector<std::uint8_t> expected = tensor_of<std::uint8_t>(layout, 255, 7);
  std::vector<std::uint8_t> in(expected.size());
  std::vector<std::uint8_t> out(expected.size(), 7);
  const auto image = share({width, height});
  Graph graph;
  to_image(graph, *image, std::span(in), layout);
  from_image(graph, std::span(out), *image, layout);
  std::ranges::copy(expected, in.begin());
  gfx().run(graph);
  gfx().wait();
  EXPECT_EQ(out, expected);
}

TEST_P(ReadyMade, AnImageGoesIntoAStridedTensorThatMoves) {
  const Image image = image_of({width, height}, pattern(3));
  constexpr std::ptrdiff_t plane = std::ptrdiff_t{width} * height;
  std::vector<float> on_host(4 * plane);
  const Buffer<float> on_device = on_gpu() ? make_buffer(on_host) : Buffer<float>();
  const Param<StridedOutput> tensor;
  Graph graph;
  from_image(graph, tensor, image);
  EXPECT_ERROR(invalid_argument, "no data", gfx().run(graph));
  // Each half of the memory gets two channels, transposed.
  for (const std::ptrdiff_t start : {std::ptrdiff_t{0}, 2 * plane}) {
    tensor.set({(on_gpu() ? on_device.view().data() : on_host.data()) + start, Element::float32, 2, height, 1, plane});
    gfx().run(graph);
  }
  gfx().wait();
  if (on_gpu()) on_host = on_device.download();
  for (std::ptrdiff_t i = 0; i < std::ssize(on_host); ++i) {
    const float4 c = Pattern{}(static_cast<int>(i % plane / height), static_cast<int>(i % height), 3);
    ASSERT_EQ(on_host[static_cast<std::size_t>(i)], i / plane % 2 == 0 ? c.x : c.y) << i;
  }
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
  EXPECT_ERROR(invalid_argument, "not 5", to_image(now, *image, Param(Strided{.channels = 5})));
  EXPECT_ERROR(invalid_argument, "one slice",
               from_image(now, values, gfx().working_image({.extent = {1, 1}, .layers = 2})));
  EXPECT_ERROR(out_of_range, "'values'", to_image(now, *image, values, {3, Order::chw, 0, ~std::size_t{0}}));
  EXPECT_ERROR(out_of_range, "'values'", yuv_to_image(now, *image, values.slice(0, 5)));
  EXPECT_ERROR(invalid_argument, "row pitch", to_image(now, *image, values, {.channels = 3, .row_pitch = 5}));
  EXPECT_ERROR(invalid_argument, "not 5", to_image(now, *image, values, {.channels = 5}));
  EXPECT_ERROR(unsupported_format, "NV12", yuv_to_image(now, *image, foreign));
  EXPECT_ERROR(invalid_argument, "both sides", scale(now, *image, *image));
  EXPECT_ERROR(invalid_argument, "3x3", tone_map(now, *image, gfx().working_image({{3, 3}})));
  EXPECT_TRUE(shows(*image, uniform({1, 1, 1, 1})));
  image->resize({3, 2});
  EXPECT_ERROR(out_of_range, "4 elements", gfx().run(graph));
}

}  // namespace
}  // namespace cugfx::test
