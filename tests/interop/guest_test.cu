// Graphics contexts beside the application's other uses of the GPU.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/disasters.cuh"
#include "support/interop_test.hpp"
#include "support/neighbours.hpp"

namespace cugfx::test {
namespace {

using Neighbours = InteropTest;
CUGFX_ON_COMBINATIONS(Neighbours, [](const Combination& each) { return each.executor != Executor::host; });

TEST_P(Neighbours, ADecodersContextStaysCurrent) {
  const auto image = share({33, 17});
  Graph graph;
  const auto seed = graph.param(1);
  graph.for_each_pixel(*image, Pattern{}, seed);
  run(graph);
  const OwnContext decoders;
  for (int frame = 2; frame <= 4; ++frame) {
    if (frame == 3) image->resize({9, 40});
    if (frame == 4) graph.copy(gfx().working_image({image->extent()}), *image);
    seed.set(frame);
    run(graph);
    EXPECT_TRUE(shows(*image, pattern(frame)));
    EXPECT_TRUE(test::shows(image->download(), image->extent(), image->format(), pattern(frame)));
    ASSERT_TRUE(decoders.is_current());
  }
  graph = Graph();
  renderer().close_context();
  EXPECT_TRUE(decoders.is_current());
}

TEST_P(Neighbours, AnotherThreadsCapturesSurviveResizes) {
  for (const cudaStreamCaptureMode mode : {cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeGlobal}) {
    CapturingThread neighbour(mode);
    const auto image = share({8, 8});
    Graph graph;
    graph.for_each_pixel(*image, Pattern{}, 3);
    for (int width = 9; width < 15; ++width) {
      image->resize({width, 8});
      run(graph);
      EXPECT_TRUE(shows(*image, pattern(3)));
    }
    EXPECT_EQ(neighbour.finish(), 0);
  }
}

using ManyDevices = GpuTest;

TEST_F(ManyDevices, EightThreadsEachRunKernelsInAQueueOfTheirOwn) {
  const auto render = [](int seed) {
    for (int round = 0; round < 2; ++round) {
      testing::HeadlessVulkan gfx(Executor::in_queue);
      const Image image = gfx.create_image({{16, 16}});
      Graph graph;
      graph.for_each_pixel(image, Pattern{}, seed);
      gfx.run(graph);
      EXPECT_TRUE(shows(gfx.read_back(image).bytes, {16, 16}, image.format(), pattern(seed)));
    }
  };
  expect_to_end([&] {
    std::array<std::jthread, 8> threads;
    for (int seed = 0; std::jthread& thread : threads) thread = std::jthread(render, ++seed);
  });
}

using LeakSearch = GpuTest;

/// With this variable set, the test below is the other process.
constexpr const char* as_other_process = "CUGFX_TEST_HOLD_MEMORY";

TEST_F(LeakSearch, CountsThisProcessAlone) {
  if (std::getenv(as_other_process) != nullptr) {
    const Buffer<char> held(std::size_t{200} << 20U);
    std::ignore = write(3, "!", 1);
    pause();
  }
  const testing::TestGuard guard;
  testing::HeadlessGl gfx;
  std::vector<Array> kept;
  EXPECT_THAT(testing::find_leaks(gfx, 4, [&](int) { kept.emplace_back(Extent{2048, 2048}, Format::rgba8_unorm); }),
              ::testing::HasSubstr("MiB of device memory"));

  std::array<int, 2> ready{};
  ASSERT_EQ(pipe(ready.data()), 0);
  pid_t other = 0;
  char answer = 0;
  const auto start_other_process = [&](int round) {
    if (round != 7) return;
    other = fork();
    if (other == 0) {
      dup2(ready[1], 3);
      setenv(as_other_process, "1", 1);
      execl("/proc/self/exe", "other", "--gtest_filter=LeakSearch.*", nullptr);
      _exit(1);
    }
    std::ignore = read(ready[0], &answer, 1);
  };
  EXPECT_EQ(testing::find_leaks(gfx, 8, start_other_process), "");
  EXPECT_EQ(answer, '!');
  ASSERT_GT(other, 0);
  kill(other, SIGKILL);
  waitpid(other, nullptr, 0);
  for (const int end : ready) close(end);
}

}  // namespace
}  // namespace cugfx::test
