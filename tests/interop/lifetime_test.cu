// Resizing, dropping and shutting down.

#include <thread>

#include "support/interop_test.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {
namespace {

class Lifetime : public InteropTest {
 protected:
  void expect_flat(int rounds, const std::function<void(int)>& round) {
    EXPECT_EQ(testing::find_leaks([this]() -> Context& { return gfx(); }, rounds, round), "");
  }
};
CUGFX_ON_COMBINATIONS(Lifetime);

TEST_P(Lifetime, TwoHundredResizesWithEmptyOnesAmongThem) {
  const auto image = share({8, 8});
  Graph graph;
  const auto seed = graph.param(0);
  graph.for_each_pixel(*image, Pattern{}, seed);
  const std::array<Extent, 5> sizes{{{0, 0}, {1, 1}, {401, 301}, {33, 0}, {33, 17}}};
  expect_flat(200, [&](int round) {
    image->resize(sizes.at(static_cast<std::size_t>(round) % sizes.size()));
    seed.set(round);
    run(graph);
    ASSERT_TRUE(image->extent().empty() || shows(*image, pattern(round)));
  });
  EXPECT_EQ(gfx().route(*image).route, GetParam().route);
  EXPECT_EQ(graph.stats().instantiations, 1);
}

TEST_P(Lifetime, AResizedImageIsZeroedAndARefusedResizeLosesNothing) {
  const auto image = share({8, 8});
  renderer().draw(*image, {{}, {8, 8}}, {1, 1, 1, 1});
  EXPECT_ERROR(too_large, image->name(), image->resize({1 << 20, 8}));
  EXPECT_ERROR(too_large, image->name(), image->resize({max_image_side, max_image_side}));
  EXPECT_TRUE(shows(*image, uniform({1, 1, 1, 1})));
  image->resize({9, 8});
  EXPECT_TRUE(shows(*image, uniform({})));
}

// CUDA clears an image this large, and the second is likely to get the memory of the first.
TEST_P(Lifetime, ALargeImageStartsZeroedInEveryLevel) {
  for (int round = 0; round < 2; ++round) {
    const auto image = share_as({.extent = {2049, 1537}, .format = Format::rgba16_float, .levels = 2}, Owner::cugfx);
    for (int level = 0; level < 2; ++level) {
      const std::vector<std::byte> bytes = renderer().read_level(*image, level);
      EXPECT_TRUE(!bytes.empty() && bytes == std::vector<std::byte>(bytes.size()));
      Immediate().fill(image->level(level), float4{1, 1, 1, 1});
    }
  }
}

TEST_P(Lifetime, APassThatUsesAnEmptyImageIsSkipped) {
  const auto target = share({4, 4});
  Image source = gfx().working_image({{4, 4}});
  Graph graph;
  graph.for_each_pixel(source, Pattern{}, 1);
  graph.copy(*target, source);
  graph.kernel(stamp_kernel, {1, 32}, source, 0U, 0U).on_host([](SurfaceView, unsigned, unsigned) {});
  run(graph);
  source.resize({0, 0});
  renderer().draw(*target, {{}, {4, 4}}, {0, 0, 1, 1});
  run(graph);
  EXPECT_TRUE(shows(*target, uniform({0, 0, 1, 1})));
  source.resize({4, 4});
  run(graph);
  EXPECT_TRUE(shows(*target, pattern(1)));
}

TEST_P(Lifetime, ACopyToTheHostFollowsAnImageThatWasResizedAwayAndBack) {
  const auto image = share({8, 8});
  std::vector<std::byte> texels(256);
  Graph graph;
  const auto seed = graph.param(0);
  graph.for_each_pixel(*image, Pattern{}, seed);
  graph.copy(texels, *image);
  for (int round = 1; round <= 3; ++round) {
    image->resize({0, 0});
    gfx().wait();
    image->resize({8, 8});
    seed.set(round);
    gfx().run(graph);
    gfx().wait();
    EXPECT_TRUE(test::shows(texels, {8, 8}, Format::rgba8_unorm, pattern(round)));
  }
}

struct Increment {
  __host__ __device__ void operator()(std::size_t i, View<int> values) const { ++values[i]; }
};

TEST_P(Lifetime, AGraphFollowsAReallocatedBuffer) {
  auto values = gfx().working_buffer<int>(2);
  Graph graph;
  graph.for_each(values, Increment{}, values);
  run(graph);
  values.resize(100'000);
  run(graph);
  EXPECT_THAT(values.slice(0, 3).download(), ::testing::ElementsAre(2, 2, 1));
  EXPECT_THAT(values.slice(99'999, 1).download(), ::testing::ElementsAre(1));
  EXPECT_EQ(graph.stats().instantiations, 1);
}

TEST_P(Lifetime, AnImageIsResizedAndDroppedUnderASlowKernel) {
  const auto survivor = share({16, 16});
  {
    const auto image = share({256, 256});
    Image scratch = gfx().working_image({{256, 256}});
    Graph graph;
    graph.for_each(scratch, Stamp{}, scratch, 1U, 50'000U);
    graph.for_each(*image, Stamp{}, *image, 2U, 50'000U);
    run(graph);
    scratch.resize({128, 128});
    image->resize({128, 128});
    run(graph);
  }
  Graph graph;
  graph.for_each_pixel(*survivor, Pattern{}, 4);
  run(graph);
  EXPECT_TRUE(shows(*survivor, pattern(4)));
}

TEST_P(Lifetime, WorkingMemoryAndContextsInALoopLeaveMemoryFlat) {
  expect_flat(20, [&](int /*round*/) {
    reopen_context();
    const Image scratch = gfx().working_image({{1024, 1024}});
    const auto image = share({1, 1});
    image->resize({1024, 1024});
    Graph graph;
    graph.copy(*image, scratch);
    graph.fill(gfx().working_buffer<int>(1 << 20), 1);
    run(graph);
    // The texture itself is the renderer's, and stays.
    image->resize({1, 1});
  });
}

TEST_P(Lifetime, AResourceMayBeDroppedOnAnotherThread) {
  auto image = share({16, 16});
  gfx().map({*image}).unmap();
  std::thread([dropped = std::move(image)]() mutable { dropped.reset(); }).join();
  const auto next = share({16, 16});
  Graph graph;
  graph.for_each_pixel(*next, Pattern{}, 4);
  run(graph);
  EXPECT_TRUE(shows(*next, pattern(4)));
}

TEST_P(Lifetime, ImagesAndGraphsOutliveTheirContext) {
  const auto image = share({16, 16});
  Graph graph;
  graph.for_each(*image, Stamp{}, *image, 1U, 10'000U);
  run(graph);
  reopen_context();
  EXPECT_ERROR(wrong_context, image->name(), gfx().run(graph));
  EXPECT_ERROR(wrong_context, image->name(), gfx().map({*image}));
  EXPECT_ERROR(no_context, image->name(), image->resize({4, 4}));
  EXPECT_ERROR(no_context, image->name(), image->download());
}

}  // namespace
}  // namespace cugfx::test
