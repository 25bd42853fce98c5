// What a runner keeps, and the threads of the host executor.

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

#include <cugfx/core.hpp>
#include <cugfx/testing/guards.hpp>

#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

constexpr std::size_t enough_for_every_thread = 100'003;

struct AddIndex {
  __host__ __device__ void operator()(std::size_t index, View<std::size_t> values) const { values[index] += index; }
};

/// Whether each element was visited exactly once in each of some runs.
bool visits_each_element_once() {
  constexpr std::size_t runs = 20;
  Runner runner({.executor = Executor::host});
  const auto values = runner.working_buffer<std::size_t>(enough_for_every_thread);
  Graph graph;
  graph.for_each(values, AddIndex{}, values);
  for (std::size_t run = 0; run < runs; ++run) runner.run(graph);
  std::size_t index = 0;
  return std::ranges::all_of(values.download(), [&](std::size_t value) { return value == runs * index++; });
}

TEST(HostThreads, ServeSeveralRunnersAtOnce) {
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) thread = std::jthread([] { EXPECT_TRUE(visits_each_element_once()); });
}

TEST(HostThreads, AreNotWaitedForInTheChildOfAFork) {
  ASSERT_TRUE(visits_each_element_once());
  const pid_t child = fork();
  if (child == 0) _exit(visits_each_element_once() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

struct ThrowOnHost {
  __host__ __device__ void operator()([[maybe_unused]] std::size_t index) const {
#ifndef __CUDA_ARCH__
    if (index % 1000 == 999) throw std::range_error("from a functor");
#endif
  }
};

TEST(HostThreads, PassOnWhatAFunctorThrows) {
  Runner runner({.executor = Executor::host});
  Graph graph;
  graph.for_each(enough_for_every_thread, ThrowOnHost{});
  EXPECT_THROW(runner.run(graph), std::range_error);
  EXPECT_TRUE(visits_each_element_once());
}

TEST(Plans, EndWithTheirGraphOnAnyThread) {
  const std::ptrdiff_t before = testing::live_resources();
  Runner runner({.executor = Executor::host});
  std::optional<Graph> graph(std::in_place);
  graph->fill(runner.working_buffer<int>(4), 1);
  runner.run(*graph);
  EXPECT_EQ(testing::live_resources(), before + 1);
  std::thread([&] { graph.reset(); }).join();
  EXPECT_EQ(testing::live_resources(), before);

  // The next graph may well have the same address, and must not be taken for the last.
  const auto next = runner.working_buffer<int>(1);
  graph.emplace().fill(next, 2);
  runner.run(*graph);
  EXPECT_EQ(next.download().front(), 2);
}

using RunReasons = GpuTest;

TEST_F(RunReasons, OutliveTheirRunner) {
  const Graph graph;
  const RunInfo info = Runner({.executor = Executor::in_queue, .log = {}}).run(graph);
  EXPECT_EQ(info.reason, "in_queue needs a Vulkan context");
}

}  // namespace
}  // namespace cugfx::test
