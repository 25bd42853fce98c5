#include "support/gl_renderer.hpp"
#include "support/interop_test.hpp"
#include "support/spies.hpp"
#include "support/stamps.cuh"
#include "support/vulkan_renderer.hpp"

namespace cugfx::test {
namespace {

class Rings : public InteropTest {
 protected:
  /// Calls `test(context)` with the context's own type.
  template <class Test>
  void with_context(const Test& test) {
    if (GetParam().api == Api::gl) {
      test(static_cast<GlRenderer&>(renderer()).context());
    } else {
      test(static_cast<VulkanRenderer&>(renderer()).context());
    }
  }

  template <class Test>
  void with_ring(std::size_t slots, const Test& test) {
    with_context([&](auto& context) {
      Ring ring(slots, [&] { return context.create_image({{16, 8}}, sharing()); });
      test(ring);
    });
  }
};
CUGFX_ON_COMBINATIONS(Rings);

TEST_P(Rings, EveryFrameIsSeenThroughSkipsAndResizes) {
  for (const std::size_t slots : {1U, 2U, 3U}) {
    with_ring(slots, [&](auto& ring) {
      Graph graph;
      const auto number = graph.param(0U);
      graph.for_each(ring.next(), Stamp{}, ring.next(), number, 300U);
      std::vector<std::uint32_t> expected;
      for (unsigned frame = 0; frame < 90; ++frame) {
        if (frame % 20 == 19) ring.resize({0, 0});
        if (frame % 20 == 19) ring.resize({17 + frame, 9});
        // A skipped frame shows the last one again.
        if (frame % 20 != 7) {
          number.set(frame + 1);
          run(graph);
          ring.advance();
        }
        renderer().log_last_texel(ring.current(), frame);
        expected.push_back(number.get());
      }
      std::vector<std::uint32_t> log = renderer().read_log();
      log.resize(expected.size());
      EXPECT_EQ(log, expected) << slots << " slots";
      EXPECT_EQ(graph.stats().instantiations, 1);
    });
  }
}

TEST_P(Rings, CudaConsumesWhatGraphicsRendered) {
  with_ring(3, [&](auto& ring) {
    const auto log = gfx().template working_buffer<unsigned>(40);
    Graph graph;
    const auto frame = graph.param(0U);
    graph.for_each(1, LogTexel{}, log, ring.previous(), frame, 300U);
    std::vector<unsigned> expected;
    for (; frame.get() < 40; frame.set(frame.get() + 1)) {
      renderer().draw(ring.current(), {{}, {16, 8}}, color_of_stamp(expected.emplace_back(0x01020304 + frame.get())));
      ring.advance();
      run(graph);
    }
    EXPECT_EQ(log.download(), expected);
  });
}

struct CountOn {
  __host__ __device__ void operator()(std::size_t i, View<unsigned> next, View<const unsigned> before) const {
    next[i] = before[i] + 1;
  }
};

TEST_P(Rings, OfBuffersKeepTheirHistory) {
  with_context([&](auto& context) {
    Ring ring(3, [&] { return context.template create_buffer<unsigned>({.count = 5}, sharing()); });
    Graph graph;
    graph.for_each(ring.next(), CountOn{}, ring.next(), ring.previous());
    for (int frame = 0; frame < 9; ++frame) {
      if (frame == 4) ring.resize(1000);
      run(graph);
      ring.advance();
    }
    // Each frame adds one to the frame before last.
    EXPECT_THAT(ring.current().slice(4, 2).download(), ::testing::ElementsAre(5, 3));
  });
}

TEST_P(Rings, BadOnesAreRefusedAndARefusedResizeChangesNothing) {
  with_context([&](auto& context) {
    int side = 4;
    const auto growing = [&] { return context.create_image({{++side, 4}}, sharing()); };
    EXPECT_ERROR(invalid_argument, "not 0", Ring(0, growing));
    EXPECT_ERROR(invalid_argument, "one size", Ring(2, growing));
  });
  with_ring(2, [&](auto& ring) {
    EXPECT_ERROR(too_large, "exceeds", ring.resize({1 << 20, 1}));
    Mapping mapped = gfx().map({ring.next()});
    stamp_mapped(on_gpu(), mapped.surface(ring.next()), 9);
    EXPECT_ERROR(already_mapped, "mapped", ring.advance());
    mapped.unmap();
    ring.advance();
    EXPECT_EQ(ring.current().extent(), Extent(16, 8));
    EXPECT_TRUE(shows(ring.current(), uniform(color_of_stamp(9))));
  });
}

TEST_P(Rings, OneIsDroppedUnderASlowKernelAndAllocatesNothingBeforeThat) {
  with_ring(3, [&](auto& ring) {
    Graph graph;
    const auto delay = graph.param(0U);
    graph.for_each(ring.next(), Stamp{}, ring.next(), 1U, delay);
    for (int frame = 0; frame < 12; ++frame) {
      if (frame == 6) spies().calls = {};
      run(graph);
      ring.advance();
    }
    EXPECT_EQ(spies().calls.objects_made + spies().calls.device_allocations, 0);
    EXPECT_EQ(zero_copy() ? spies().calls.heap_allocations + spies().calls.host_waits : 0, 0);
    delay.set(50'000);
    run(graph);
  });
  const auto survivor = share({4, 4});
  Immediate().fill(*survivor, {0, 1, 0, 1});
  EXPECT_TRUE(shows(*survivor, uniform({0, 1, 0, 1})));
}

}  // namespace
}  // namespace cugfx::test
