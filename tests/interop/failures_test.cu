// Drivers that refuse a call, lose their device or meet a kernel's fault.

#include <filesystem>

#include "support/disasters.cuh"
#include "support/interop_test.hpp"
#include "support/spies.hpp"
#include "support/stamps.cuh"
#include "support/vulkan_renderer.hpp"

namespace cugfx::test {
namespace {

using namespace std::chrono_literals;

std::ptrdiff_t open_descriptors() { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); }

class Failures : public InteropTest {
 protected:
  struct Frame {
    std::shared_ptr<Image> image;
    Graph graph;
    Param<int> seed{1};
  };

  Frame first_frame() {
    Frame frame;
    frame.image = share({33, 17});
    frame.graph.for_each_pixel(*frame.image, Pattern{}, frame.seed);
    gfx().run(frame.graph);
    return frame;
  }

  /// Fails each driver call of `attempt` in turn, in a context of its own. After each, a frame must work, and at the
  /// end nothing may have leaked. `after_refusal` checks what else must hold.
  void fail_each_call(const std::function<void(Frame&)>& attempt,
                      const std::function<void(Frame&)>& after_refusal = {}) {
    std::ignore = first_frame();
    start_afresh();
    const std::int64_t objects = spies().cuda_objects;
    const std::ptrdiff_t descriptors = open_descriptors();
    int refusals = 0;
    for (int call = 0; call == 0 || !spies().failed.empty(); ++call) {
      Frame frame = first_frame();
      const bool refused = !survives(call, [&] { attempt(frame); });
      SCOPED_TRACE(std::string(spies().failed) + ", call " + std::to_string(call));
      refusals += refused ? 1 : 0;
      if (refused && after_refusal) after_refusal(frame);
      frame.seed.set(call + 2);
      gfx().run(frame.graph);
      EXPECT_TRUE(shows(*frame.image, pattern(call + 2)));
    }
    start_afresh();
    RecordProperty("refusals", refusals);
    EXPECT_TRUE(refusals > 0 || (GetParam().api == Api::gl && !on_gpu()));
    EXPECT_EQ(spies().cuda_objects, objects);
    EXPECT_EQ(open_descriptors(), descriptors);
  }

  void expect_unchanged(const Frame& frame) {
    ASSERT_EQ(frame.image->extent(), Extent(33, 17));
    EXPECT_TRUE(shows(*frame.image, pattern(1)));
  }

 private:
  static bool survives(int calls, const std::function<void()>& attempt) {
    spies().failed = {};
    spies().calls_until_failure = calls;
    bool survived = true;
    try {
      attempt();
    } catch (const Error&) {
      survived = false;
    }
    spies().calls_until_failure.reset();
    EXPECT_TRUE(survived || !spies().failed.empty());
    return survived;
  }

  void start_afresh() {
    reopen_context();
    renderer().free_own_images();
  }
};
CUGFX_ON_COMBINATIONS(Failures);

TEST_P(Failures, OfCreate) {
  fail_each_call([&](Frame&) { renderer().share_image({{9, 9}}, sharing(), Owner::cugfx); },
                 [&](Frame& frame) { expect_unchanged(frame); });
}

TEST_P(Failures, OfCreateWhereCudaClears) {
  fail_each_call([&](Frame&) { renderer().share_image({{4096, 1600}}, sharing(), Owner::cugfx); });
}

TEST_P(Failures, OfImport) {
  fail_each_call([&](Frame&) { renderer().share_image({{9, 9}}, sharing(), Owner::application); });
}

TEST_P(Failures, OfResize) {
  fail_each_call([](Frame& frame) { frame.image->resize({65, 9}); }, [&](Frame& frame) { expect_unchanged(frame); });
}

TEST_P(Failures, OfARun) {
  fail_each_call([&](Frame& frame) {
    frame.seed.set(-1);
    gfx().run(frame.graph);
  });
}

TEST_P(Failures, OfARunLoseNoChangeOfAParameter) {
  const auto change_then_run = [&](Frame& frame) {
    const std::optional<int> calls = std::exchange(spies().calls_until_failure, std::nullopt);
    for (int pass = 0; pass < 3; ++pass) frame.graph.for_each_pixel(*frame.image, Pattern{}, frame.seed);
    gfx().run(frame.graph);
    frame.seed.set(77);
    spies().calls_until_failure = calls;
    gfx().run(frame.graph);
  };
  fail_each_call(change_then_run, [&](Frame& frame) {
    gfx().run(frame.graph);
    EXPECT_TRUE(shows(*frame.image, pattern(77)));
  });
}

TEST_P(Failures, OfAFirstRunWithWorkingMemory) {
  fail_each_call([&](Frame& frame) {
    const Image copy = gfx().working_image({frame.image->extent()});
    frame.graph.copy(copy, *frame.image);
    frame.graph.fill(gfx().working_buffer<int>(5), 1);
    frame.graph.copy(*frame.image, copy);
    gfx().run(frame.graph);
  });
}

TEST_P(Failures, OfAMapping) {
  fail_each_call(
      [&](Frame& frame) {
        Mapping mapped = gfx().map({*frame.image});
        std::ignore = mapped.texture(*frame.image);
        std::ignore = mapped.linear(*frame.image);
        mapped.unmap();
      },
      [&](Frame& frame) { expect_unchanged(frame); });
}

using VulkanFailures = Failures;
CUGFX_ON_COMBINATIONS(VulkanFailures, [](const Combination& each) { return each.api == Api::vulkan; });

TEST_P(VulkanFailures, ALostDeviceIsReportedOnceAndCleanedUp) {
  const Frame frame = first_frame();
  gfx().wait();
  log().clear();
  spies().device_lost = true;
  EXPECT_ERROR(vulkan, "DEVICE_LOST", gfx().run(frame.graph));
  // The real device lives, and validation would not let its work be destroyed.
  static_cast<VulkanRenderer&>(renderer()).device().wait_idle();
  if (on_gpu()) check(cudaDeviceSynchronize(), "finish");
  renderer().close_context();
  spies().device_lost = false;
  EXPECT_THAT(log(), ::testing::IsEmpty());
}

TEST_P(VulkanFailures, SynchronisationValidationCatchesARemovedBarrier) {
  if (std::getenv("VK_LAYER_VALIDATE_SYNC") == nullptr)
    GTEST_SKIP() << "needs VK_LAYER_VALIDATE_SYNC=1 and a layer of 1.4";
  if (zero_copy()) GTEST_SKIP() << "the layer cannot see what kernels touch";
  auto& app = static_cast<VulkanRenderer&>(renderer());
  const vk::Image image = app.context().create_image({{8, 8}}, sharing(), {.layout = VK_IMAGE_LAYOUT_GENERAL});
  Graph graph;
  graph.for_each_pixel(image, Pattern{}, 1);
  for (const bool drop : {false, true}) {
    spies().drop_barriers = drop;
    app.device().submit([&](VkCommandBuffer commands) {
      const VkClearColorValue black{};
      const VkImageSubresourceRange all = vk::whole_range();
      vkCmdClearColorImage(commands, image.native().image, VK_IMAGE_LAYOUT_GENERAL, &black, 1, &all);
    });
    gfx().run(graph);
    spies().drop_barriers = false;
    const auto hazards = std::ranges::count_if(app.device().take_messages(), [](const std::string& message) {
      return message.find("hazard") != std::string::npos;
    });
    EXPECT_EQ(hazards > 0, drop);
  }
}

using KernelFault = InteropTest;
CUGFX_ON_COMBINATIONS(KernelFault, [](const Combination& each) { return each.executor == Executor::cuda_graph; });

TEST_P(KernelFault, IsReportedAndLeavesGraphicsRunning) {
  expect_to_end([&] {
    const auto image = share({64, 64});
    Graph graph;
    graph.for_each(*image, Stamp{}, *image, 1U, 20'000U);
    graph.for_each_pixel(*image, Trap{});
    EXPECT_ERROR(cuda, "", [&] {
      gfx().run(graph);
      renderer().log_last_texel(*image, 0);
      std::ignore = renderer().read_log();
      gfx().wait();
    }());
    log().clear();
    renderer().finish();
    EXPECT_THAT(log(), ::testing::IsEmpty());
  });
}

class StuckQueue : public InteropTest {
 protected:
  /// Queues frames behind a submit that never runs, calls `before_dropping`, and drops everything.
  void drop_after(const std::function<void(vk::Context&, Graph&, const Image&)>& before_dropping) {
    const testing::VulkanDevice& device = static_cast<VulkanRenderer&>(renderer()).device();
    vk::ContextDesc desc = device.context_desc(executor());
    desc.timeout = 300ms;
    vk::Context context(desc);
    const vk::Image image = context.create_image({{8, 8}}, sharing());
    const Image scratch = context.working_image({{8, 8}});
    const Buffer<int> pinned(4, {.memory = Memory::pinned});
    const Param seed(1);
    Graph graph;
    for (int pass = 0; pass < 3; ++pass) graph.for_each_pixel(scratch, Pattern{}, seed);
    graph.copy(image, scratch);
    graph.host_call([](View<const int>) {}, pinned);
    context.run(graph);
    context.wait();
    static const Gate never_opened(desc);
    context.run(graph);
    context.run(graph);
    before_dropping(context, graph, image);
  }
};
CUGFX_ON_COMBINATIONS(StuckQueue,
                      [](const Combination& each) { return each.api == Api::vulkan && !each.through_host; });

TEST_P(StuckQueue, LetsEverythingBeDroppedAfterTheTimeOut) {
  expect_to_end([&] {
    drop_after([](vk::Context& context, Graph&, const Image&) {
      EXPECT_ERROR(timeout, "should have reached", context.wait());
    });
  });
}

TEST_P(StuckQueue, IsReportedByADownloadToo) {
  expect_to_end([&] {
    drop_after([](vk::Context& context, Graph& graph, const Image& image) {
      EXPECT_ERROR(timeout, "should have reached", [&] {
        for (int frame = 0; frame < 1000; ++frame) context.run(graph);
      }());
      EXPECT_ERROR(timeout, "should have reached", image.download());
    });
  });
}

TEST_P(StuckQueue, LetsAGraphBeBuiltAgain) {
  expect_to_end([&] {
    drop_after([](vk::Context& context, Graph& graph, const Image&) {
      graph.time_passes(true);
      EXPECT_ERROR(timeout, "should have reached", (context.run(graph), context.wait()));
    });
  });
}

TEST_P(StuckQueue, LetsEverythingBeDroppedBeforeItIsNoticed) {
  expect_to_end([&] { drop_after([](vk::Context&, Graph&, const Image&) {}); });
}

}  // namespace
}  // namespace cugfx::test
