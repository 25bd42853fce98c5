// Passes, runners and streams that share something keep their order, whether or not cugfx can see what it is.

#include <gmock/gmock.h>

#include <thread>

#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {
namespace {

using ::testing::HasSubstr;

constexpr unsigned slow_us = 5'000;

__device__ int shared_variable;

__global__ void set_variable(int value) {
  spin(slow_us);
  shared_variable = value;
}
__global__ void get_variable(int* out) { *out = shared_variable; }
__global__ void set_slowly(int* out, int value) {
  spin(slow_us);
  *out = value;
}
__global__ void set_through(int* const* pointers, int value) {
  spin(slow_us);
  *pointers[0] = value;
}
__global__ void get(int* out, const int* in) { *out = *in; }
__global__ void increment(int* value) { ++*value; }

class HiddenOrder : public GpuTest {
 protected:
  /// The first run loads kernels, which waits for the device and would hide a race.
  static void expect_each_value(const Slice<int, 0>& seen, const std::function<void(int)>& frame) {
    for (int value = 41; value <= 44; ++value) {
      frame(value);
      EXPECT_EQ(seen.get(), value);
    }
  }

  static void expect_each_value(Graph& graph, const Param<int>& number, const Slice<int, 0>& seen) {
    Runner runner;
    expect_each_value(seen, [&](int value) {
      number.set(value);
      runner.run(graph);
    });
  }
};

TEST_F(HiddenOrder, ThroughADeviceVariable) {
  const auto seen = make_value(0);
  Graph graph;
  const auto number = graph.param(0);
  graph.kernel(set_variable, {}, number);
  graph.kernel(get_variable, {}, seen);
  expect_each_value(graph, number, seen);
}

TEST_F(HiddenOrder, ThroughAPointerInAnElement) {
  const auto target = make_value(0);
  const auto seen = make_value(0);
  Graph graph;
  const auto number = graph.param(0);
  graph.kernel(set_through, {}, make_value(target.view().data()), number);
  graph.kernel(get, {}, seen, target);
  expect_each_value(graph, number, seen);
}

TEST_F(HiddenOrder, ThroughAPointerThatACaptureHolds) {
  const auto target = make_value(0);
  const auto seen = make_value(0);
  Graph graph;
  const auto number = graph.param(0);
  graph.capture(
      [held = target.view().data()](cudaStream_t stream, int value) { set_slowly<<<1, 1, 0, stream>>>(held, value); },
      number);
  graph.kernel(get, {}, seen, target);
  expect_each_value(graph, number, seen);
}

struct SlowSet {
  __host__ __device__ void operator()(std::size_t /*i*/, int* out, int value) const {
    spin(slow_us);
    *out = value;
  }
};

struct ReadOnlyGet {
  __host__ __device__ void operator()(std::size_t /*i*/, int* out, const int* in) const {
#ifdef __CUDA_ARCH__
    *out = __ldg(in);
#else
    *out = *in;
#endif
  }
};

TEST_F(HiddenOrder, ForALoadThroughTheReadOnlyCache) {
  const auto target = make_value(0);
  const auto seen = make_value(0);
  Graph graph;
  const auto number = graph.param(0);
  graph.for_each(1, SlowSet{}, target, number);
  graph.for_each(1, ReadOnlyGet{}, seen, target);
  expect_each_value(graph, number, seen);
}

TEST_F(HiddenOrder, OfTwoRunnersEvenAfterTheFirstHasEnded) {
  const auto target = make_value(0);
  const auto seen = make_value(0);
  Graph writes;
  const auto number = writes.param(0);
  writes.kernel(set_slowly, {}, target, number);
  Graph reads;
  reads.kernel(get, {}, seen, target);
  Runner writer;
  Runner reader;
  expect_each_value(seen, [&](int value) {
    number.set(value);
    writer.run(writes);
    reader.run(reads);
  });
  expect_each_value(seen, [&](int value) {
    number.set(value);
    Runner({.stream = Stream(cudaStreamNonBlocking).native()}).run(writes);
    if (value % 2 == 0) {
      reader.run(reads);
    } else {
      Immediate().copy(seen, target);
    }
  });
}

TEST_F(HiddenOrder, OfTwoStreams) {
  const auto target = make_value(0);
  const auto seen = make_value(0);
  const Stream first(cudaStreamNonBlocking);
  const Stream second(cudaStreamNonBlocking);
  expect_each_value(seen, [&](int value) {
    Immediate(first).kernel(set_slowly, {}, target, value);
    Immediate(second).kernel(get, {}, seen, target);
  });
}

TEST_F(HiddenOrder, OfARunnerOnThePerThreadStreamThatChangesThreads) {
  const auto target = make_value(0);
  const auto seen = make_value(0);
  Graph writes;
  const auto number = writes.param(0);
  writes.kernel(set_slowly, {}, target, number);
  Graph reads;
  reads.kernel(get, {}, seen, target);
  Runner runner({.stream = cudaStreamPerThread});
  expect_each_value(seen, [&](int value) {
    number.set(value);
    runner.run(writes);
    std::thread([&] { runner.run(reads); }).join();
  });
  expect_each_value(seen, [&](int value) {
    number.set(value);
    std::thread([&] { runner.run(writes); }).join();
    std::thread([&] { runner.run(reads); }).join();
  });
  expect_each_value(seen, [&](int value) {
    runner.wait();
    set_slowly<<<1, 1, 0, cudaStreamPerThread>>>(target.view().data(), value);
    std::thread([&] { runner.run(reads); }).join();
  });
}

TEST_F(HiddenOrder, OfWorkThatAThreadLeavesOnItsOwnStream) {
  const auto seen = make_value(0);
  Runner runner({.stream = cudaStreamPerThread});
  Graph graph;
  const auto number = graph.param(0);
  graph.kernel(set_slowly, {}, seen, number);
  expect_each_value(seen, [&](int value) {
    number.set(value);
    std::thread([&] { runner.run(graph); }).join();
  });
  expect_each_value(seen, [&](int value) {
    std::thread([&] { Immediate(cudaStreamPerThread).kernel(set_slowly, {}, seen, value); }).join();
  });
}

TEST_F(HiddenOrder, OfADefaultRunnerAndLaunchesOnThePerThreadStream) {
  const auto first = make_value(0);
  const auto second = make_value(0);
  const auto seen = make_value(0);
  Graph graph;
  graph.kernel(get, {}, second, first);
  Runner runner;
  expect_each_value(seen, [&](int value) {
    set_slowly<<<1, 1, 0, cudaStreamPerThread>>>(first.view().data(), value);
    runner.run(graph);
    get<<<1, 1, 0, cudaStreamPerThread>>>(seen.view().data(), second.view().data());
  });
}

TEST_F(HiddenOrder, ACaptureWhoseWorkGoesElsewhereIsRefused) {
  const auto count = make_value(0);
  Runner runner;
  Graph forgetful;
  forgetful.capture([](cudaStream_t, int* value) { cudaMemsetAsync(value, 0, sizeof(int)); }, count).name("forgetful");
  Graph partly;
  partly.capture(
      [](cudaStream_t stream, int* value) {
        increment<<<1, 1, 0, stream>>>(value);
        increment<<<1, 1>>>(value);
      },
      count);
  for (int run = 0; run < 2; ++run) {
    EXPECT_ERROR(capture, "'forgetful': it queued nothing", runner.run(forgetful));
    EXPECT_ERROR(capture, "another stream", runner.run(partly));
  }
  EXPECT_EQ(count.get(), 0);

  Graph idle;
  idle.capture([](cudaStream_t, int*) {}, Buffer<int>(0));
  EXPECT_EQ(runner.run(idle).executor, Executor::cuda_graph);
}

TEST_F(HiddenOrder, WhatTheLastHostCallThrowsComesOutOfWaitOrIsLogged) {
  std::string logged;
  Graph graph;
  graph.host_call([] { throw std::logic_error("the user's"); });
  {
    Runner runner({.log = [&](std::string_view line) { logged = line; }});
    runner.run(graph);
    EXPECT_THROW(runner.wait(), std::logic_error);
    EXPECT_NO_THROW(runner.wait());
    runner.run(graph);
  }
  EXPECT_THAT(logged, HasSubstr("the user's"));
}

TEST(PlannedOrder, FollowsTheCodeOfEachKernel) {
  Runner runner({.executor = Executor::host});
  const auto has_edge = [](const Graph& graph) { return graph.to_dot().find("0 -> 1") != std::string::npos; };
  Graph variable;
  variable.kernel(set_variable, {}, 1);
  variable.kernel(get_variable, {}, runner.working_buffer<int>(1));
  EXPECT_TRUE(has_edge(variable));
  Graph pointer;
  pointer.kernel(set_through, {}, runner.working_buffer<int*>(1), 1);
  pointer.kernel(increment, {}, runner.working_buffer<int>(1));
  EXPECT_TRUE(has_edge(pointer));
  Graph neighbours;
  neighbours.kernel(set_slowly, {}, runner.working_buffer<int>(1), 1);
  neighbours.kernel(increment, {}, runner.working_buffer<int>(1));
  EXPECT_FALSE(has_edge(neighbours));
}

}  // namespace
}  // namespace cugfx::test
