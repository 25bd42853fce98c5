// cugfx shares CUDA with the rest of the application.

#include <gmock/gmock.h>

#include "support/gpu.hpp"
#include "support/neighbours.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {
namespace {

using ::testing::Each;

using Guest = GpuTest;

__global__ void scribble_late(int* values, int count) {
  spin(30'000);
  for (int i = 0; i < count; ++i) values[i] = -1;
}

TEST_F(Guest, MemoryWhoseAddressWasTakenIsNotReusedUnderAKernel) {
  const Stream theirs(cudaStreamNonBlocking);
  const Stream ours(cudaStreamNonBlocking);
  const std::array<std::function<void(Buffer<int>&)>, 3> ways_to_give_up{
      [](Buffer<int>& values) { values = {}; }, [&](Buffer<int>& values) { values.free(ours); },
      [&](Buffer<int>& values) { values.resize(1 << 20, ours); }};
  for (int round = 0; round < 2; ++round) {
    for (const auto& give_up : ways_to_give_up) {
      Buffer<int> values(256, {.stream = ours});
      ours.synchronize();
      scribble_late<<<1, 1, 0, theirs>>>(values.view().data(), 256);
      give_up(values);
      const Buffer<int> next(256, 5, {.stream = ours});
      theirs.synchronize();
      EXPECT_THAT(next.download(), Each(5));
    }
  }
}

TEST_F(Guest, AnotherThreadsCapturesSurviveBuffersImagesAndGraphs) {
  for (const cudaStreamCaptureMode mode : {cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeGlobal}) {
    CapturingThread neighbour(mode);
    for (int round = 0; round < 50; ++round) {
      const Buffer<int> values(1024);
      const Buffer<int> pinned(4, {.memory = Memory::pinned});
      const Image image({.extent = {8, 8}});
      const Texture texture = make_texture(std::array{1.0f});
      Runner runner;
      Graph graph;
      graph.fill(values, round);
      graph.fill(image, float4{});
      graph.host_call([](View<int>) {}, pinned);
      runner.run(graph);
      ASSERT_EQ(values.download().back(), round);
    }
    EXPECT_EQ(neighbour.finish(), 0);
  }
}

TEST_F(Guest, AThreadWithNoContextIsLeftWithNone) {
  Runner runner;
  std::thread([&] {
    {
      const auto value = runner.working_buffer<int>(1);
      Graph graph;
      graph.fill(value, 3);
      runner.run(graph);
      runner.wait();
      EXPECT_THAT(value.download(), Each(3));
    }
    EXPECT_EQ(context_of_this_thread(), nullptr);
  }).join();
}

}  // namespace
}  // namespace cugfx::test
