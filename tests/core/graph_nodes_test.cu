// Copies with the host, arrays and symbols; host calls; captured work.

#include <cub/device/device_scan.cuh>
#include <gmock/gmock.h>

#include <numeric>

#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/stamps.cuh"

namespace cugfx::test {

namespace {

__constant__ int gains[4];
__device__ int results[4];

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Nodes = RunnerTest;
CUGFX_ON_EACH_RUNNER(Nodes);

TEST_P(Nodes, TheHostPointerAndTheViewOfACopyAreParameters) {
  const auto values = runner().working_buffer<int>(6);
  const std::array first{1, 2, 3};
  const std::array second{4, 5};
  std::array<int, 6> seen{};
  Graph graph;
  auto window = graph.param(values.slice(0, 3));
  const auto source = graph.param(std::span<const int>(first));
  graph.copy(window, source);
  auto read_back = graph.copy(seen, values);
  runner().run(graph);
  window.set(values.slice(4, 2));
  source.set(second);
  runner().run(graph);
  runner().wait();
  EXPECT_THAT(seen, ElementsAre(1, 2, 3, 0, 4, 5));

  read_back.enable(false);
  window.set(values.slice(0, 2));
  runner().run(graph);
  runner().wait();
  EXPECT_EQ(seen[0], 1);
  EXPECT_EQ(graph.stats().instantiations, 1);

  window.set(values);
  EXPECT_ERROR(invalid_argument, "8 bytes into 24 bytes", runner().run(graph));
  EXPECT_THAT(values.download(), ElementsAre(4, 5, 3, 0, 4, 5));
  std::array<float, 6> floats{};
  EXPECT_ERROR(invalid_argument, "element types", graph.copy(floats, values));
}

TEST_P(Nodes, APitchedCopyThatChangesSaysWhatCudaForced) {
  const auto volume = runner().working_buffer<short, 3>({3, 2, 2});
  std::array<short, 36> host{};
  std::iota(host.begin(), host.end(), short{0});
  const cudaPitchedPtr memory{host.data(), 4 * sizeof(short), 4 * sizeof(short), 3};
  Graph graph;
  auto target = graph.param(volume.slice({}, {2, 1, 2}));
  graph.copy(target, Pitched{memory, {{sizeof(short), 2, 1}, {2 * sizeof(short), 1, 2}}}).name("gather");
  runner().run(graph);
  target.set(volume.slice({1, 1, 0}, {2, 1, 2}));
  runner().run(graph);
  EXPECT_THAT(volume.download(), ElementsAre(21, 22, 0, 0, 21, 22, 33, 34, 0, 0, 33, 34));
  EXPECT_EQ(graph.stats().build_reason, on_gpu() ? "'gather': CUDA cannot update a 2D, 3D or array copy" : "first run");
  EXPECT_ERROR(out_of_range, "8 bytes", graph.copy(target, Pitched{memory, {6, 4}}));
}

struct SlowSet {
  __host__ __device__ void operator()(std::size_t i, View<int> values, int value) const {
    spin(500);
    values[i] = value;
  }
};

TEST_P(Nodes, AHostCallSeesTheValuesOfItsOwnRun) {
  const auto values = on_gpu() ? Buffer<int>(1, {.memory = Memory::pinned}) : runner().working_buffer<int>(1);
  std::vector<int> seen;
  Graph graph;
  const auto number = graph.param(0);
  graph.for_each(values, SlowSet{}, values, number);
  auto call = graph.host_call([&seen](View<const int> written, int now) { seen.push_back((10 * written[0]) + now); },
                              values, number);
  for (int frame = 1; frame <= 4; ++frame) {
    number.set(frame);
    call.enable(frame != 3);
    runner().run(graph);
  }
  runner().wait();
  EXPECT_THAT(seen, ElementsAre(11, 22, 44));
  EXPECT_EQ(graph.stats().instantiations, 1);
}

TEST_P(Nodes, WhatAHostCallThrowsComesOutOfARun) {
  int calls = 0;
  Graph graph;
  graph.host_call([&calls] {
    if (++calls == 1) throw std::logic_error("the user's");
  });
  const auto two_frames = [&] {
    runner().run(graph);
    runner().wait();
    runner().run(graph);
  };
  EXPECT_THROW(two_frames(), std::logic_error);
  runner().run(graph);
  graph = Graph();
  EXPECT_EQ(calls, 2);
}

TEST(HostExecutor, ReportsPassesThatNeedCuda) {
  Runner runner({.executor = Executor::host});
  const auto values = runner.working_buffer<int>(1);
  Graph symbols;
  symbols.copy(Symbol(gains), values).name("gains");
  EXPECT_ERROR(unsupported_pass, "'gains'", runner.run(symbols));

  Graph captured;
  auto pass = captured.capture([](cudaStream_t, int*) {}, values).name("scan");
  EXPECT_ERROR(unsupported_pass, "'scan'", runner.run(captured));
  pass.on_host([](int* value) { *value = 6; });
  runner.run(captured);
  EXPECT_THAT(values.download(), ElementsAre(6));
}

class CudaNodes : public GpuTest {
 protected:
  void TearDown() override { EXPECT_TRUE(!has_gpu() || cudaGetLastError() == cudaSuccess); }
};

__global__ void apply_gains() { results[threadIdx.x] = gains[threadIdx.x] * 2; }

TEST_F(CudaNodes, CopiesToAndFromSymbolsWithOffsets) {
  Runner runner;
  const auto source = make_buffer(std::array{5, 6, 7});
  const int first = 4;
  std::array<int, 2> seen{};
  Graph graph;
  graph.copy(Symbol(gains), std::span(&first, 1));
  graph.copy(Symbol(gains, sizeof(int)), source);
  graph.kernel(apply_gains, {1, 4});
  graph.copy(seen, Symbol(results, 2 * sizeof(int)));
  graph.copy(source, Symbol(results));
  runner.run(graph);
  runner.wait();
  EXPECT_THAT(seen, ElementsAre(12, 14));
  EXPECT_THAT(source.download(), ElementsAre(8, 10, 12));
  EXPECT_ERROR(invalid_argument, "12 bytes into 8 bytes", Immediate().copy(Symbol(gains, 8), source));
  EXPECT_ERROR(out_of_range, "offset 20", Immediate().copy(Symbol(gains, 20), source));
  EXPECT_ERROR(cuda, "__device__", Immediate().copy(Symbol(first), source));
}

TEST_F(CudaNodes, CopiesBetweenArraysAndPitchedMemoryAtPositions) {
  Runner runner;
  const Array first({ArrayKind::volume, {4, 4, 4}, TexelType::of<int>()});
  const Array second({ArrayKind::plane, {5, 3}, TexelType::of<int>(), 3});
  const auto source = make_buffer<3>(std::array{1, 2, 3, 4, 5, 6, 7, 8}, {2, 2, 2});
  const Buffer3D<int> result({2, 2, 2});
  Graph graph;
  graph.copy(first.slice({1, 2, 1}, {2, 2, 2}), source);
  graph.copy(second.slice({3, 0, 1}, {1, 2, 2}), first.slice({2, 2, 1}, {1, 2, 2}));
  graph.copy(result.slice({}, {1, 2, 2}), second.slice({3, 0, 1}, {1, 2, 2}));
  runner.run(graph);
  EXPECT_THAT(result.download(), ElementsAre(2, 0, 4, 0, 6, 0, 8, 0));
  EXPECT_ERROR(unreachable_memory, "host call", graph.host_call([](View3D<int>) {}, result));
}

void prefix_sum(cudaStream_t stream, View<int> out, View<const int> in, View<std::byte> scratch) {
  std::size_t size = scratch.size();
  check(cub::DeviceScan::InclusiveSum(scratch.data(), size, in.data(), out.data(), in.size(), stream), "scan");
}

TEST_F(CudaNodes, CapturedCubFollowsItsBuffers) {
  Runner runner;
  Buffer<int> in(100'000);
  Buffer<int> out(100'000);
  const Buffer<std::byte> scratch(1 << 20);
  const auto total = make_value(0);
  Graph graph;
  const auto value = graph.param(2);
  graph.fill(in, value);
  auto scan = graph.capture(prefix_sum, out, std::as_const(in), scratch).name("scan");
  graph.copy(total, out.element(49'999));
  runner.run(graph);
  EXPECT_EQ(total.get(), 100'000);

  value.set(3);
  in.resize(300'000);
  out.resize(300'000);
  runner.run(graph);
  EXPECT_EQ(out.download().back(), 900'000);
  EXPECT_EQ(graph.stats().instantiations, 1);

  scan.enable(false);
  value.set(4);
  runner.run(graph);
  EXPECT_EQ(total.get(), 150'000);
  EXPECT_THAT(graph.stats().build_reason, HasSubstr("'scan'"));
}

TEST_F(CudaNodes, ACaptureThatGoesWrongIsAClearErrorAndTheNextRunWorks) {
  enum class Fault : std::uint8_t { none, throws, waits, allocates, allocates_on_stream, resizes };
  Runner runner;
  Buffer<int> values(4, {"values"});
  Graph graph;
  const auto fault = graph.param(Fault::none);
  const auto enqueue = [&values](cudaStream_t stream, int* data, Fault now) {
    void* memory = nullptr;
    cudaMemsetAsync(data, 0xff, 4 * sizeof(int), stream);
    if (now == Fault::throws) throw std::logic_error("the user's");
    if (now == Fault::waits) cudaStreamSynchronize(stream);
    if (now == Fault::allocates) cudaMalloc(&memory, 16);
    if (now == Fault::allocates_on_stream && cudaMallocAsync(&memory, 16, stream) == cudaSuccess)
      cudaFreeAsync(memory, stream);
    if (now == Fault::resizes) values.resize(100);
  };
  graph.capture(enqueue, values, fault).name("library");

  for (const Fault now : {Fault::waits, Fault::throws, Fault::allocates, Fault::allocates_on_stream, Fault::resizes}) {
    Immediate().fill(values, 1);
    fault.set(now);
    if (now == Fault::throws) {
      EXPECT_THROW(runner.run(graph), std::logic_error);
    } else {
      EXPECT_ERROR(capture, "'library'", runner.run(graph));
    }
    EXPECT_THAT(values.download(), ElementsAre(1, 1, 1, 1));
    fault.set(Fault::none);
    runner.run(graph);
    EXPECT_THAT(values.download(), Each(-1));
  }
}

}  // namespace
}  // namespace cugfx::test
