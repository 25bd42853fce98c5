// Kinds of memory, stream order, and one-call construction from host values.

#include <gmock/gmock.h>

#include <list>

#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/spies.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

using CudaMemory = GpuTest;

struct SlowIncrement {
  __host__ __device__ void operator()(std::size_t i, View<int> values) const {
    spin(20'000);
    ++values[i];
  }
};

TEST_F(CudaMemory, EachKindIsWhatItSaysAndResizes) {
  for (const auto& [memory, type] : {std::pair{Memory::device, cudaMemoryTypeDevice},
                                     {Memory::unified, cudaMemoryTypeManaged},
                                     {Memory::pinned, cudaMemoryTypeHost}}) {
    auto values = make_buffer(std::list{1, 2}, {.name = "values", .memory = memory});
    values.resize(3, 7);
    Immediate().for_each(values, SlowIncrement{}, values);
    EXPECT_EQ(memory_type(values.view().data()), type);
    EXPECT_ERROR(out_of_memory, "'values'", values.resize(std::size_t{1} << 44U));
    EXPECT_THAT(values.download(), ElementsAre(2, 3, 8));
    if (memory != Memory::device) {
      EXPECT_EQ(values.view()[2], 8);
    }
  }
  EXPECT_EQ(make_value(2.5).get(), 2.5);
  EXPECT_EQ(make_unified_buffer(std::array{4, 5}).view()[1], 5);
  EXPECT_THAT(make_buffer(std::vector{true, false}).download(), ElementsAre(true, false));
  EXPECT_EQ(make_buffer<2>(std::array{1, 2, 3, 4}, {2, 2}).element({0, 1}).get(), 3);
  EXPECT_ERROR(invalid_argument, "3 values", make_buffer<2>(std::array{1, 2, 3}, {2, 2}));
}

TEST_F(CudaMemory, CallsOnAStreamWaitForNothingAndKeepTheirPlaceAmongRuns) {
  const Stream runs(cudaStreamNonBlocking);
  const Stream direct(cudaStreamNonBlocking);
  Runner runner({.stream = runs});
  Buffer<int> values(2, {.stream = runs});
  Graph graph;
  graph.for_each(values, SlowIncrement{}, values);
  runner.run(graph);

  spies().calls = {};
  values.resize(3, 10, direct);
  runner.run(graph);
  Immediate(direct).fill(values.element(0), 50);
  values.reserve(1000, direct);
  runner.run(graph);
  values.shrink_to_fit(direct);
  EXPECT_EQ(spies().calls.host_waits, 0);
  EXPECT_THAT(values.download(), ElementsAre(51, 3, 12));

  runner.run(graph);
  spies().calls = {};
  values.free(direct);
  EXPECT_EQ(spies().calls.host_waits, 0);
  runner.wait();
}

TEST_F(CudaMemory, AFirstRunWaitsForWorkThatWasQueuedBeforeIt) {
  const Stream direct(cudaStreamNonBlocking);
  Runner runner;
  const auto seen = make_value(0);
  const auto ignored = make_value(0);
  Graph graph;
  Buffer<int> values(1, {.stream = direct});
  graph.copy(seen, values);
  // Loads the copy's kernel, which would otherwise wait for the device and hide a race.
  Immediate().copy(seen, make_value(0));
  Immediate(direct).for_each(values, SlowIncrement{}, values);
  // Later work on another stream must not hide it.
  const Stream other(cudaStreamNonBlocking);
  Immediate(other).copy(ignored, values);
  runner.run(graph);
  runner.wait();
  EXPECT_EQ(seen.get(), 1);
}

TEST_F(CudaMemory, ImmediateCallsMayBeCaptured) {
  Runner runner;
  const auto values = runner.working_buffer<int>(2);
  Graph graph;
  graph.capture([&values](cudaStream_t stream, int* /*declared*/) { Immediate(stream).fill(values, 4); }, values);
  runner.run(graph);
  EXPECT_THAT(values.download(), ElementsAre(4, 4));
}

TEST_F(CudaMemory, NoAllocationOnAStreamThatIsBeingCaptured) {
  const Stream stream(cudaStreamNonBlocking);
  Buffer<int> values(4, 1, {"values"});
  cudaGraph_t captured = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "capture");
  EXPECT_ERROR(capture, "'values'", values.resize(100, stream));
  EXPECT_ERROR(capture, "'values'", values.free(stream));
  ASSERT_EQ(cudaStreamEndCapture(stream, &captured), cudaSuccess);
  cudaGraphDestroy(captured);
  EXPECT_THAT(values.download(), ElementsAre(1, 1, 1, 1));
}

using Capacity = RunnerTest;
CUGFX_ON_EACH_RUNNER(Capacity);

TEST_P(Capacity, GrowsGeometricallyAndIsKeptUntilAskedFor) {
  auto values = runner().working_buffer<int>(0);
  int moves = 0;
  for (std::size_t size = 1; size <= 2000; ++size) {
    const Extent before = values.capacity();
    values.resize(size, 3);
    moves += values.capacity() == before ? 0 : 1;
  }
  EXPECT_LT(moves, 25);
  EXPECT_THAT(values.download(), Each(3));

  const int* address = values.view().data();
  values.clear();
  EXPECT_TRUE(values.empty());
  values.resize(10);
  EXPECT_EQ(values.view().data(), address);
  EXPECT_THAT(values.download(), Each(0));
  values.shrink_to_fit();
  EXPECT_EQ(values.capacity(), Extent(10));
  values.free();
  EXPECT_TRUE(values.capacity().empty());
}

TEST_P(Capacity, AWideBufferThatBecomesTallIsNotBoth) {
  auto values = runner().working_buffer<char, 2>({1'000'000, 1});
  values.resize({1, 1'000'000});
  EXPECT_LT(values.capacity().count(), 4'000'000);
}

}  // namespace
}  // namespace cugfx::test
