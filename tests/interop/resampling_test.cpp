// Scaling and mips.

#include <cfloat>
#include <cmath>
#include <random>

#include "support/ready_made.hpp"

namespace cugfx::test {
namespace {

using namespace kernels;

using Resampling = ReadyMadeTest;
CUGFX_ON_COMBINATIONS(Resampling);

TEST_P(Resampling, ScalingMatchesATentFilter) {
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

TEST_P(Resampling, ALargeImageIsScaledInTallTiles) {
  const Extent from{3, 41};
  const Extent to{130, 16003};
  const auto smooth = share(to);
  Graph graph;
  scale(graph, *smooth, image_of(from, pattern(9)));
  run(graph);
  EXPECT_TRUE(shows(*smooth, [&](int x, int y) { return tent_mean(from, to, x, y); }));
}

TEST_P(Resampling, NearestScalingKeepsEveryBitOfAnInteger) {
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

TEST_P(Resampling, NearestScalingRepeatsTexels) {
  const Image source = image_of({width, height}, pattern(9));
  const auto blocks = share({width * 3, height * 2});
  Graph graph;
  scale(graph, *blocks, source, Filter::nearest);
  run(graph);
  EXPECT_TRUE(shows(*blocks, [](int x, int y) { return Pattern{}(x / 3, y / 2, 9); }));
}

TEST_P(Resampling, MipsKeepTheLargestFloatAndConfineInfinity) {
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

TEST_P(Resampling, ReducingManyTimesOverKeepsHugeAndTinyValues) {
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

/// These take many sizes, so they run once for each executor.
using AtManySizes = ReadyMadeTest;
CUGFX_ON_COMBINATIONS(AtManySizes, [](const Combination& each) {
  return each.api == Api::vulkan && (each.route == Route::external || each.executor == Executor::host);
});

std::vector<float4> colors_of(const Image& image) {
  const std::vector<std::byte> bytes = image.download();
  const std::size_t size = texel_size(image.format());
  std::vector<float4> colors;
  for (std::size_t at = 0; at < bytes.size(); at += size) {
    Texel texel{};
    std::memcpy(&texel, &bytes[at], size);
    colors.push_back(decode(image.format(), texel));
  }
  return colors;
}

/// `weight(texel, pixel, ratio)` may be 0 or less for a texel that does not count. Each axis is filtered in turn.
template <class Weight>
std::vector<float4> filtered(std::vector<float4> colors, Extent from, Extent to, const Weight& weight) {
  std::size_t inner = 1;
  for (const auto& [texels, pixels] :
       {std::pair{from.width, to.width}, {from.height, to.height}, {from.depth, to.depth}}) {
    const double ratio = static_cast<double>(texels) / static_cast<double>(pixels);
    std::vector<float4> made(colors.size() / texels * pixels);
    for (std::size_t i = 0; i < made.size(); ++i) {
      const auto pixel = static_cast<double>(i / inner % pixels);
      std::array<double, 5> sums{};
      for (auto texel = static_cast<std::size_t>(std::max(((pixel - 1) * ratio) - 2, 0.0));
           texel < texels && static_cast<double>(texel) < ((pixel + 2) * ratio) + 2; ++texel) {
        const double w = std::max(weight(static_cast<double>(texel), pixel, ratio), 0.0);
        const float4 c = colors[(((i / inner / pixels * texels) + texel) * inner) + (i % inner)];
        sums = {sums[0] + (c.x * w), sums[1] + (c.y * w), sums[2] + (c.z * w), sums[3] + (c.w * w), sums[4] + w};
      }
      const auto mean = [&](std::size_t channel) { return static_cast<float>(sums.at(channel) / sums[4]); };
      made[i] = {mean(0), mean(1), mean(2), mean(3)};
    }
    colors = std::move(made);
    inner *= pixels;
  }
  return colors;
}

void expect_colors(const Image& image, const std::vector<float4>& expected) {
  const std::vector<float4> got = colors_of(image);
  const float tolerance = format_info(image.format()).encoding == Encoding::unorm8 ? 0.505f / 255 : 2e-5f;
  ASSERT_EQ(got.size(), expected.size());
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto [x, y, z, w] = expected[i];
    ASSERT_TRUE(std::abs(got[i].x - x) <= tolerance && std::abs(got[i].y - y) <= tolerance &&
                std::abs(got[i].z - z) <= tolerance && std::abs(got[i].w - w) <= tolerance)
        << "texel " << i << " has " << got[i].x << " for " << x;
  }
}

class Shapes {
 public:
  /// A side is as likely to have few digits as many.
  std::size_t side(double longest) {
    return static_cast<std::size_t>(std::pow(longest, std::uniform_real_distribution()(random_)));
  }

  ImageDesc next() {
    constexpr std::array formats{Format::rgba8_unorm, Format::rgba32_float, Format::r8_unorm, Format::rgba16_unorm,
                                 Format::rg16_unorm,  Format::r32_float,    Format::rg8_unorm};
    const Format format = formats.at(count_ % formats.size());
    switch (count_++ % 6) {
      case 0:
        return {{side(90), side(60), side(60)}, format, ArrayKind::volume};
      case 1:
        return {side(3000), format, ArrayKind::line, static_cast<int>(side(40))};
      case 2:
        return {{side(200), side(200)}, format, ArrayKind::plane, static_cast<int>(side(9))};
      case 3:
        return {{8 * side(150), 2 * side(300)}, format};
      default:
        return {{side(1500), side(500)}, format};
    }
  }

  void fill(const Image& image) {
    std::vector<std::byte> bytes(whole_extent(image).count() * texel_size(image.format()));
    const auto value = [this] { return std::uniform_real_distribution<float>()(random_); };
    for (std::size_t at = 0; at < bytes.size(); at += texel_size(image.format())) {
      const Texel texel = encode(image.format(), {value(), value(), value(), value()});
      std::memcpy(&bytes[at], &texel, texel_size(image.format()));
    }
    image.upload(bytes);
  }

 private:
  std::mt19937 random_{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
  std::size_t count_ = 0;
};

double tent(double texel, double pixel, double ratio) {
  return 1 - (std::abs(texel + 0.5 - ((pixel + 0.5) * ratio)) / std::max(1.0, ratio));
}

TEST_P(AtManySizes, ScalingIsATentFilter) {
  Shapes shapes;
  const auto check_scaling = [&](const ImageDesc& from, Extent size) {
    ImageDesc to = from;
    to.extent = size;
    const Image source = gfx().working_image(from);
    const Image destination = gfx().working_image(to);
    SCOPED_TRACE(source.name() + " to " + destination.name());
    shapes.fill(source);
    Graph graph;
    scale(graph, destination, source);
    run(graph);
    expect_colors(destination, filtered(colors_of(source), whole_extent(source), whole_extent(destination), tent));
  };
  for (int round = 0; round < 84; ++round) {
    const ImageDesc from = shapes.next();
    const bool is_flat = from.kind == ArrayKind::plane && from.layers == 0;
    Extent size{shapes.side(is_flat ? 1500 : 200), from.kind == ArrayKind::line ? 1 : shapes.side(is_flat ? 400 : 50),
                from.extent.depth};
    if (round % 5 == 0) size = {(from.extent.width + 1) / 2, (from.extent.height + 1) / 2, from.extent.depth};
    check_scaling(from, size);
  }
  // Bytes have code of their own for a factor of two, and for large reductions.
  for (const Format format : {Format::rgba8_unorm, Format::bgra8_unorm}) {
    for (const Extent small : {Extent{4, 1}, Extent{8, 2}, Extent{68, 37}, Extent{132, 64}}) {
      const Extent large{2 * small.width, 2 * small.height};
      check_scaling({large, format}, small);
      check_scaling({small, format}, large);
    }
    check_scaling({{700, 401}, format}, {23, 7});
    check_scaling({{1200, 90}, format}, {1, 1});
  }
  // These are read in bands: in wide tiles, in narrow ones, at the least ratio, and with the tallest bands.
  check_scaling({{1920, 2000}, Format::bgra8_unorm}, {333, 247});
  check_scaling({{1600, 1501}}, {53, 149});
  check_scaling({{200, 4800}}, {2, 590});
  check_scaling({{360, 7120}}, {90, 890});
  check_scaling({{4000, 5999}}, {131, 25});
  // These shrink as much in height, but are too wide for a band or grow across.
  check_scaling({{800, 4800}}, {2, 590});
  check_scaling({{40, 7203}}, {90, 890});
}

TEST_P(AtManySizes, EachMipIsTheMeanOfTheAreaThatItCovers) {
  Shapes shapes;
  for (int round = 0; round < 84; ++round) {
    ImageDesc desc = shapes.next();
    // These two have so many tiles that each is as large as a block allows.
    if (round < 2) desc = {round == 0 ? Extent{2304, 1832} : Extent{2303, 1839}, Format::rgba8_unorm};
    desc.levels = round % 4 == 3 ? 3 : all_levels;
    const Image image = gfx().working_image(desc);
    SCOPED_TRACE(image.name());
    shapes.fill(image.level(0));
    Graph graph;
    generate_mips(graph, image);
    run(graph);
    for (int level = 1; level < image.level_count(); ++level) {
      SCOPED_TRACE(level);
      const Image above = image.level(level - 1);
      expect_colors(image.level(level),
                    filtered(colors_of(above), whole_extent(above), whole_extent(image.level(level)),
                             [](double texel, double pixel, double ratio) {
                               return std::min(texel + 1, (pixel + 1) * ratio) - std::max(texel, pixel * ratio);
                             }));
    }
  }
}

}  // namespace
}  // namespace cugfx::test
