// What is particular to Vulkan.

#include "support/interop_test.hpp"
#include "support/spies.hpp"
#include "support/vulkan_renderer.hpp"

namespace cugfx::test {
namespace {

using ::testing::HasSubstr;

class Vulkan : public InteropTest {
 protected:
  VulkanRenderer& app() { return static_cast<VulkanRenderer&>(renderer()); }
};
CUGFX_ON_COMBINATIONS(Vulkan, [](const Combination& each) { return each.api == Api::vulkan; });

TEST_P(Vulkan, AnImageIsLeftInTheLayoutItRestsIn) {
  for (const VkImageLayout layout : {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                     VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL}) {
    const vk::Image image = app().context().create_image({{33, 17}, Format::rgba8_srgb}, sharing(), {.layout = layout});
    Graph graph;
    graph.for_each_pixel(image, Pattern{}, 8);
    renderer().draw(image, {{}, {4, 4}}, {1, 1, 1, 1});
    run(graph);
    EXPECT_EQ(image.native().layout, layout);
    EXPECT_TRUE(shows(image, pattern(8)));
  }
}

struct AddIndex {
  __host__ __device__ void operator()(std::size_t i, View<unsigned> values) const {
    values[i] += static_cast<unsigned>(i);
  }
};

TEST_P(Vulkan, ABufferGoesFromVulkanToCudaAndBack) {
  auto values = app().context().create_buffer<unsigned>({.count = 3, .name = "vertices"}, sharing());
  Graph graph;
  graph.for_each(values, AddIndex{}, values);
  app().device().submit([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, values.native(), 0, 12, 100); });
  run(graph);
  values.resize(5);
  run(graph);
  {
    const Mapping mapped = gfx().map({values});
    const unsigned first = 7;
    copy_bytes(mapped.view(values).data(), &first, sizeof first, on_gpu());
  }
  EXPECT_ERROR(not_mapped, "'vertices'", values.view());

  EXPECT_THAT(read_words(app().device(), values.native(), 5), ::testing::ElementsAre(7, 102, 104, 3, 4));
}

TEST_P(Vulkan, BadDescriptionsAreRefused) {
  vk::Context& context = app().context();
  EXPECT_ERROR(invalid_argument, "rests in", context.create_image({{4, 4}}, {}, {.layout = VK_IMAGE_LAYOUT_UNDEFINED}));
  EXPECT_ERROR(invalid_argument, "COLOR_ATTACHMENT",
               context.create_image({{4, 4}}, {}, {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}));
  EXPECT_ERROR(unsupported_format, "usage",
               context.create_image({{4, 4}}, {}, {.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}));
  EXPECT_ERROR(unsupported_route, "not registered", context.create_image({{4, 4}}, {.route = Route::registered}));
  EXPECT_ERROR(invalid_argument, "null", vk::Context(vk::ContextDesc{}));
  vk::ContextDesc desc = app().device().context_desc(executor());
  desc.queue_family = 99;
  EXPECT_ERROR(invalid_argument, "family 99", vk::Context(desc));
}

TEST_P(Vulkan, SubmitsAreLockedAndUseTheApplicationsLoader) {
  int locks = 0;
  int held = 0;
  static int lookups = 0;
  vk::ContextDesc desc = app().device().context_desc(executor());
  desc.lock_queue = [&] { locks += ++held; };
  desc.unlock_queue = [&] { --held; };
  desc.get_instance_proc_addr = [](VkInstance instance, const char* name) {
    ++lookups;
    return vkGetInstanceProcAddr(instance, name);
  };
  lookups = 0;
  vk::Context(desc).wait();
  EXPECT_EQ(locks, 2) << "one to wait, one to end";
  EXPECT_EQ(held, 0);
  EXPECT_GT(lookups, 0);
}

TEST_P(Vulkan, AStuckQueueTimesOutAndLaterFramesWork) {
  vk::ContextDesc desc = app().device().context_desc(executor());
  desc.timeout = std::chrono::milliseconds(300);
  vk::Context context(desc);
  const vk::Image image = context.create_image({{8, 8}}, sharing());
  context.wait();

  const Gate gate(desc);
  EXPECT_ERROR(timeout, "is at 2 and should have reached 3", context.wait());

  gate.open();
  Graph graph;
  graph.for_each_pixel(image, Pattern{}, 1);
  context.run(graph);
  EXPECT_TRUE(shows(image, pattern(1)));
}

TEST_P(Vulkan, ValidationMessagesAreHeard) {
  const testing::HostBuffer small(app().device(), 4);
  app().device().submit([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, small.native(), 0, 3, 0); });
  app().device().wait_idle();
  EXPECT_THAT(app().device().take_messages(), ::testing::Contains(HasSubstr("vkCmdFillBuffer")));
}

using External = Vulkan;
CUGFX_ON_COMBINATIONS(External,
                      [](const Combination& each) { return each.api == Api::vulkan && each.route == Route::external; });

TEST_P(External, ADeviceWithoutTheExtensionsStagesAndSaysWhich) {
  VulkanRenderer bare({.interop_extensions = false});
  bare.open_context({.executor = executor(), .log = {}});
  const auto image = bare.share_image({{9, 9}}, {});
  EXPECT_THAT(bare.context().route(*image).reason, HasSubstr("VK_KHR_external_memory_fd"));
  Graph graph;
  graph.for_each_pixel(*image, Pattern{}, 1);
  const RunInfo info = bare.context().run(graph);
  EXPECT_EQ(info.executor, Executor::cuda_graph);
  EXPECT_EQ(info.reason.empty(), executor() == Executor::cuda_graph);
  EXPECT_TRUE(test::shows(bare.read(*image), {9, 9}, Format::rgba8_unorm, pattern(1)));
  EXPECT_THAT(bare.finish(), ::testing::IsEmpty());
}

TEST_P(External, ImportsLeakNoDescriptorWhetherTheyFailOrNot) {
  const auto image = share({8, 8});
  const auto import_twice = [&](int round) {
    image->resize({9 + (round % 2), 8});
    spies().fail_import = true;
    EXPECT_ERROR(cuda, "import", image->resize({8, 8}));
    spies().fail_import = false;
  };
  EXPECT_EQ(testing::find_leaks(gfx(), 1000, import_twice), "");
  EXPECT_TRUE(shows(*image, uniform({})));
}

}  // namespace
}  // namespace cugfx::test
