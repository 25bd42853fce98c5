// When a driver lacks or refuses something, cugfx takes the next route or says why there is none.

#include "support/gl_renderer.hpp"
#include "support/interop_test.hpp"
#include "support/spies.hpp"
#include "support/vulkan_renderer.hpp"

namespace cugfx::test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

class NextRoute : public InteropTest {
 protected:
  void TearDown() override {
    spies().fail_import = false;
    spies().missing_attribute.reset();
    InteropTest::TearDown();
  }

  RouteInfo route_of_a_working_image() {
    const auto image = renderer().share_image({{9, 9}}, {}, Owner::cugfx);
    Graph graph;
    graph.fill(*image, red);
    gfx().run(graph);
    EXPECT_TRUE(shows(*image, uniform(red)));
    return gfx().route(*image);
  }
};
CUGFX_ON_COMBINATIONS(NextRoute, [](const Combination& each) { return each.route == Route::external; });

TEST_P(NextRoute, FollowsARefusedImport) {
  spies().fail_import = true;
  const RouteInfo taken = route_of_a_working_image();
  EXPECT_EQ(taken.route, GetParam().api == Api::gl ? Route::registered : Route::staged);
  EXPECT_THAT(taken.reason, HasSubstr("import its memory"));
}

TEST_P(NextRoute, FollowsALackOfTimelines) {
  spies().missing_attribute = cudaDevAttrTimelineSemaphoreInteropSupported;
  reopen_context();
  const RouteInfo taken = route_of_a_working_image();
  EXPECT_NE(taken.route, Route::external);
  EXPECT_THAT(taken.reason, HasSubstr("timeline semaphores"));
}

TEST_P(NextRoute, IsNotNeededWithoutAMemoryPool) {
  spies().missing_attribute = cudaDevAttrMemoryPoolsSupported;
  const Stream stream;
  Buffer<int> values(4, 7, {.stream = stream});
  values.resize(1000, 7, stream);
  EXPECT_THAT(values.download(), Each(7));
  CUmemPoolHandle_st* pool = nullptr;
  std::uint64_t pooled = 0;
  check(cudaDeviceGetDefaultMemPool(&pool, 0), "get the pool");
  const auto used = [&] {
    return check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &pooled), "query the pool"), pooled;
  };
  const std::uint64_t before = used();
  values.resize(1 << 20, stream);
  EXPECT_LE(used(), before);
}

TEST_P(NextRoute, IsLackingForAHostCallOnUnifiedMemoryWithoutConcurrentAccess) {
  spies().missing_attribute = cudaDevAttrConcurrentManagedAccess;
  Graph graph;
  graph.host_call([](View<int>) {}, make_unified_buffer(std::array{1}));
  EXPECT_ERROR(unreachable_memory, "pinned", gfx().run(graph));
}

using LargeGlImages = InteropTest;
CUGFX_ON_COMBINATIONS(LargeGlImages,
                      [](const Combination& each) { return each.api == Api::gl && each.route == Route::external; });

TEST_P(LargeGlImages, AreNotLimitedByOneVulkanAllocation) {
  const auto image = renderer().share_image({{16384, 16384}, Format::rgba32_float}, {}, Owner::cugfx);
  Immediate().fill(*image, red);
  float4 last{};
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, gl::native_name(*image), 0);
  glReadPixels(16383, 16383, 1, 1, GL_RGBA, GL_FLOAT, &last);
  glDeleteFramebuffers(1, &framebuffer);
  EXPECT_EQ(last.x, 1);
}

using ComputeQueues = GpuTest;

TEST_F(ComputeQueues, CannotStageDepthEvenToReadIt) {
  testing::VulkanDevice device({.second_family = true});
  ASSERT_TRUE(device.second_family());
  vk::ContextDesc desc = device.context_desc();
  desc.queue_family = device.second_family().value_or(0);
  vkGetDeviceQueue(device.native(), desc.queue_family, 0, &desc.queue);
  const OwnImage depth(device, create_info({{8, 8}, Format::d32_float}), Placing::ordinary, VK_IMAGE_ASPECT_DEPTH_BIT);
  vk::Context gfx(desc);
  EXPECT_ERROR(unsupported_format, "graphics queue",
               gfx.import_image(depth.to_import(), {.access = Access::read_only}));
  device.wait_idle();
}

using Samplers = InteropTest;
CUGFX_ON_COMBINATIONS(Samplers, [](const Combination& each) { return each.executor == Executor::in_queue; });

TEST_P(Samplers, AreSharedBetweenImages) {
  spies().calls = {};
  std::vector<Image> images;
  for (int count = 0; count < 5; ++count)
    EXPECT_NE(images.emplace_back(gfx().working_image({{4, 4}})).texture().resolve(detail::Space::vulkan).handle, 0);
  EXPECT_EQ(spies().calls.samplers, 1);
}

}  // namespace
}  // namespace cugfx::test
