// Levels and slices as passes take them, filtering between them, and images as linear memory.

#include <cugfx/kernels.hpp>

#include "support/interop_test.hpp"
#include "support/spies.hpp"

namespace cugfx::test {
namespace {

struct Ramp {
  __host__ __device__ float4 operator()(int x, int y, int z) const { return Pattern{}(x * 13, y * 17, z * 29); }
};

class Parts : public InteropTest {
 protected:
  ::testing::AssertionResult level_shows(const Image& image, int level,
                                         const std::function<float4(int, int, int)>& picture, double steps = 0.51) {
    const Image part = image.level(level);
    const auto height = static_cast<int>(part.extent().height);
    return test::shows(
               renderer().read_level(image, level), whole_extent(part), image.format(),
               [&](int x, int row) { return picture(x, row % height, row / height); }, steps)
           << " at level " << level;
  }
};
CUGFX_ON_COMBINATIONS(Parts);

TEST_P(Parts, PassesTouchOnlyTheirLevelAndSlice) {
  const auto cube =
      share_as({.extent = {37, 37}, .format = Format::rg8_unorm, .kind = ArrayKind::cube, .levels = 3}, Owner::cugfx);
  const auto rows = gfx().working_buffer<std::uint16_t>((18 * 18) + 1);
  Graph graph;
  graph.fill(*cube, {1, 0, 0, 1});
  graph.for_each_pixel(cube->level(1).slice(2), Pattern{}, 3);
  graph.copy(cube->level(1).slice(4), cube->slice(2).level(1));
  graph.copy(rows.slice(1, 18 * 18), cube->level(1).slice(4));
  graph.copy(cube->level(1).slice(5), rows.slice(1, 18 * 18));
  run(graph);
  EXPECT_TRUE(level_shows(*cube, 0, [](int, int, int) { return float4{1, 0, 0, 1}; }));
  EXPECT_TRUE(
      level_shows(*cube, 1, [](int x, int y, int z) { return z == 2 || z >= 4 ? Pattern{}(x, y, 3) : float4{}; }));
  EXPECT_TRUE(level_shows(*cube, 2, [](int, int, int) { return float4{}; }));
  EXPECT_TRUE(test::shows(cube->level(1).slice(5).download(), {18, 18}, Format::rg8_unorm, pattern(3)));

  EXPECT_ERROR(out_of_range, "no level 3", cube->level(3));
  EXPECT_ERROR(out_of_range, "no slice 6", cube->slice(6));
  EXPECT_ERROR(invalid_argument, "for_each_texel", Immediate().for_each_pixel(*cube, Pattern{}, 1));
  EXPECT_ERROR(invalid_argument, "onto itself", Immediate().copy(cube->slice(1), cube->slice(1)));
  EXPECT_ERROR(invalid_argument, "square", cube->resize({8, 9}));
  EXPECT_ERROR(invalid_argument, "cannot have 2 layers",
               gfx().working_image({.extent = {2, 2, 2}, .kind = ArrayKind::volume, .layers = 2}));
  EXPECT_ERROR(unsupported_format, "only be sampled",
               Immediate().fill(gfx().working_image({{8, 8}, Format::bc7_unorm}), float4{}));
}

/// The mean over a texel's footprint in the level above, by brute force on a grid that both sizes divide.
float4 area_mean(const std::vector<std::byte>& above, const Image& source, Extent size, int3 at) {
  const Extent from = whole_extent(source);
  std::array<double, 4> sum{};
  for (std::size_t i = 0; i < from.count(); ++i) {
    const auto overlap = [](std::size_t texel, std::size_t of, int index, std::size_t count) {
      const auto start = static_cast<std::size_t>(index) * of;
      return std::max(0.0, static_cast<double>(std::min((texel + 1) * count, start + of)) -
                               static_cast<double>(std::max(texel * count, start))) /
             static_cast<double>(of);
    };
    const double weight = overlap(i % from.width, from.width, at.x, size.width) *
                          overlap(i / from.width % from.height, from.height, at.y, size.height) *
                          overlap(i / from.width / from.height, from.depth, at.z, size.depth);
    if (weight == 0) continue;
    const float4 c = stored_color(source.format(), std::span(above).subspan(i * texel_size(source.format())));
    sum = {sum[0] + (c.x * weight), sum[1] + (c.y * weight), sum[2] + (c.z * weight), sum[3] + (c.w * weight)};
  }
  return {static_cast<float>(sum[0]), static_cast<float>(sum[1]), static_cast<float>(sum[2]),
          static_cast<float>(sum[3])};
}

TEST_P(Parts, MipsAreTheMeanOfWhatTheyCoverAndFollowAResize) {
  for (ImageDesc desc : std::vector<ImageDesc>{{{38, 13}, Format::rgba8_srgb},
                                               {{276, 20}, Format::rgba8_srgb},
                                               {{20, 12}, Format::rgba16_float},
                                               {{11, 6, 5}, Format::rgba16_float, ArrayKind::volume},
                                               {{10, 7}, Format::r16_unorm, ArrayKind::plane, 3}}) {
    desc.levels = all_levels;
    const Extent extent = std::exchange(desc.extent, {2, 2});
    const auto image = share_as(desc, Owner::cugfx);
    Graph graph;
    graph.for_each_texel(*image, Ramp{});
    kernels::generate_mips(graph, *image);
    run(graph);
    image->resize(extent);
    run(graph);
    EXPECT_EQ(image->level(image->level_count() - 1).extent(), Extent(1, 1));
    for (int level = 1; level < image->level_count(); ++level) {
      const std::vector<std::byte> above = renderer().read_level(*image, level - 1);
      const Image part = image->level(level);
      const Extent size = whole_extent(part);
      EXPECT_TRUE(level_shows(
          *image, level,
          [&](int x, int y, int z) { return area_mean(above, image->level(level - 1), size, {x, y, z}); }, 0.6));
    }
  }
}

TEST_P(Parts, MipsFollowAParameterToALongerChain) {
  const auto image = share_as({.extent = {8, 8}, .levels = 4}, Owner::cugfx);
  Graph graph;
  auto chain = graph.param(gfx().working_image({{8, 8}}));
  graph.fill(chain, {0, 1, 0, 1});
  kernels::generate_mips(graph, chain);
  run(graph);
  chain.set(*image);
  run(graph);
  EXPECT_TRUE(level_shows(*image, 3, [](int, int, int) { return float4{0, 1, 0, 1}; }));
}

TEST_P(Parts, ScalingGoesSliceBySlice) {
  const auto layers = share_as({.extent = {9, 5}, .layers = 3}, Owner::cugfx);
  const Image source = gfx().working_image({.extent = {4, 7}, .layers = 3});
  const auto color = [](int /*x*/, int /*y*/, int z) { return Pattern{}(z, 0, 1); };
  Immediate now;
  for (int z = 0; z < 3; ++z) now.fill(source.slice(z), color(0, 0, z));
  for (const kernels::Filter filter : {kernels::Filter::smooth, kernels::Filter::nearest}) {
    now.fill(*layers, float4{});
    kernels::scale(now, *layers, source, filter);
    EXPECT_TRUE(level_shows(*layers, 0, color));
  }
  EXPECT_ERROR(invalid_argument, "is 4x7x3", kernels::scale(now, layers->slice(0), source));
}

struct SampleAt {
  __host__ __device__ void operator()(std::size_t /*i*/, TextureView texture, float3 at, float level,
                                      ValueView<float4> result) const {
    *result = texture.sample(at, 0, level);
  }
};

TEST_P(Parts, FilteringBlendsLevelsSlicesAndFaces) {
  const auto result = gfx().working_buffer<float4, 0>(1);
  const auto sample = [&](const Image& image, float3 at, float level) {
    Graph graph;
    graph.for_each(1, SampleAt{}, image.texture(), at, level, result);
    gfx().run(graph);
    return result.get().x;
  };
  // The texture unit filters the first format, and code the second.
  for (const Format format : {Format::rgba16_float, Format::rg11b10_float}) {
    const auto volume =
        share_as({.extent = {4, 4, 2}, .format = format, .kind = ArrayKind::volume, .levels = 2}, Owner::cugfx);
    Immediate().fill(volume->slice(1), {8, 0, 0, 1});
    Immediate().fill(volume->level(1), {20, 0, 0, 1});
    EXPECT_NEAR(sample(*volume, {0.5f, 0.5f, 0.375f}, 0), 2, 0.05);
    EXPECT_NEAR(sample(*volume, {0.5f, 0.5f, 0.5f}, 0.25f), 8, 0.1);
    EXPECT_NEAR(sample(*volume, {0.5f, 0.5f, 0.5f}, 9), 20, 0.05) << "it has no level past the second";
    EXPECT_NEAR(sample(volume->level(1), {0.5f, 0.5f, 0.5f}, 0), 20, 0.05);

    const auto cube = share_as({.extent = {8, 8}, .format = format, .kind = ArrayKind::cube}, Owner::cugfx);
    Immediate().fill(cube->slice(cudaGraphicsCubeFacePositiveY), {8, 0, 0, 1});
    EXPECT_NEAR(sample(*cube, {0.1f, 1, 0.2f}, 0), 8, 0.05);
    EXPECT_NEAR(sample(*cube, {1, 0.9375f, 0.1f}, 0), 2, 0.1) << "a quarter comes from across the edge";
  }
}

TEST_P(Parts, AnImageIsMappedAsLinearMemoryAndWrittenBackAsItsAccessSays) {
  for (const Format format : {Format::r8_unorm, Format::rgba32_float, Format::bc1_unorm}) {
    const auto image = share_as({.extent = {67, 21}, .format = format, .layers = 2, .levels = 2}, Owner::cugfx);
    std::vector<std::byte> before = renderer().read_level(*image, 1);
    for (std::size_t i = 0; i < before.size(); ++i) before[i] = static_cast<std::byte>(i % 61);
    renderer().write_level(*image, 1, before);
    std::vector<std::byte> after(before.rbegin(), before.rend());
    for (const Access access : {Access::read_only, Access::read_write, Access::write_discard}) {
      if (access == Access::write_discard) spies().calls = {};
      Mapping mapped = gfx().map({{*image, access}});
      const LinearImage rows = mapped.linear(image->level(1));
      ASSERT_EQ(rows.slice_pitch * 2, before.size());
      EXPECT_EQ(rows.extent, Extent(33, 10, 2));
      EXPECT_EQ(rows.pitch, (format == Format::bc1_unorm ? 9 : 33) * texel_size(rows.format));
      EXPECT_EQ(mapped.linear(image->level(1).slice(1)).data, static_cast<std::byte*>(rows.data) + rows.slice_pitch);
      std::vector<std::byte> seen(before.size());
      copy_bytes(seen.data(), rows.data, seen.size(), on_gpu());
      EXPECT_TRUE(seen == before || access == Access::write_discard);
      if (access != Access::read_only) {
        copy_bytes(rows.data, after.data(), after.size(), on_gpu());
        std::swap(before, after);
      }
      mapped.unmap();
      EXPECT_TRUE(renderer().read_level(*image, 1) == before) << to_string(format) << ' ' << to_string(access);
    }
    EXPECT_EQ(spies().calls.device_allocations, 0);
  }
}

}  // namespace
}  // namespace cugfx::test
