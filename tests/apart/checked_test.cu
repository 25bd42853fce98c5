// This file is a program of its own, built with CUGFX_CHECKED.

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

using Checked = RunnerTest;
CUGFX_ON_EACH_RUNNER(Checked);

struct Poke {
  __host__ __device__ void operator()(std::size_t /*i*/, View2D<int> cells, int x, int y) const { cells(x, y) = 1; }
};

TEST_P(Checked, AnAccessOutOfRangeIsReportedAndHarmsNothing) {
  const auto cells = runner().working_buffer<int, 2>({4, 3}, "cells");
  Graph graph;
  const auto x = graph.param(2);
  graph.for_each(1, Poke{}, cells.slice({1, 0}, {2, 3}), x, 1);
  const auto frame = [&] {
    runner().run(graph);
    runner().wait();
  };
  EXPECT_ERROR(out_of_range, "'cells': a kernel used index (2, 1) of a view whose extent is 2x3", frame());
  x.set(-1);
  EXPECT_ERROR(out_of_range, "index (-1, 1)", frame());
  EXPECT_THAT(cells.download(), ::testing::Each(0));
  x.set(1);
  frame();
  EXPECT_EQ(cells.element({2, 1}).get(), 1);
}

using CheckedLaunches = GpuTest;

__global__ void overrun(View<float> values) { values.subview(0, 8)[threadIdx.x] = 1; }

TEST_F(CheckedLaunches, AreReportedEvenIfTheBufferHasGone) {
  overrun<<<1, 9>>>(Buffer<float>(10, {"weights"}).view());
  EXPECT_ERROR(out_of_range, "'weights': a kernel used index 8 of a view whose extent is 8", check_bounds());
  overrun<<<1, 1>>>(Buffer<float>(5, {"short"}).view());
  EXPECT_ERROR(out_of_range, "'short': a kernel used the sub-view 8x1", check_bounds());
  EXPECT_NO_THROW(check_bounds());
}

}  // namespace
}  // namespace cugfx::test
