// Element types, generated elements, views, and buffers past 4 GiB.

#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <gmock/gmock.h>

#include <complex>
#include <cuda/std/complex>

#include <cugfx/mdspan.hpp>
#if __has_include(<cuda_fp4.h>)
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#endif

#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;

using Elements = RunnerTest;
CUGFX_ON_EACH_RUNNER(Elements);

struct Particle {
  float mass = 2.5f;
  char kind = 'p';
};

struct Identified {
  __host__ __device__ explicit Identified(int number) : id(number) {}
  int id;
};

struct Identify {
  __host__ __device__ int operator()(std::size_t i) const { return static_cast<int>(i) + 100; }
  __host__ __device__ int operator()(int x, int y, int z) const { return x + (10 * y) + (100 * z); }
};

TEST_P(Elements, ConstructorsAreHonoured) {
  auto particles = runner().working_buffer<Particle, 2>({2, 1});
  particles.resize({3, 2});
  EXPECT_THAT(particles.download(), Each(Field(&Particle::mass, 2.5f)));

  struct Big {
    std::array<int, 2000> zeros;
  };
  auto big = runner().working_buffer<Big>(2);
  EXPECT_EQ(big.download().back().zeros.back(), 0);
  EXPECT_ERROR(too_large, "2048 bytes", big.resize(3, Big{{1}}));
  EXPECT_EQ(big.size(), 2);
}

TEST_P(Elements, ComeFromAFunctorOfTheirCoordinates) {
  auto cells = runner().working_buffer<int, 3>({1, 1, 1});
  Immediate().fill(cells, -1);
  cells.resize_with({2, 2, 2}, Identify{});
  EXPECT_THAT(cells.download(), ElementsAre(-1, 1, 10, 11, 100, 101, 110, 111));
}

struct CountVisit {
  __host__ __device__ void operator()(int x, int y, View2D<char> visits) const { ++visits(x, y); }
  __host__ __device__ void operator()(int x, int y, int z, View3D<char> visits) const { ++visits(x, y, z); }
};

TEST_P(Elements, TallAndDeepDomainsAreVisitedOnce) {
  auto tall = runner().working_buffer<char, 2>({17, 600'001});
  auto deep = runner().working_buffer<char, 3>({3, 2, 70'001});
  auto block = runner().working_buffer<char, 3>({33, 17, 5});
  Immediate().for_each(tall, CountVisit{}, tall);
  Immediate().for_each(deep, CountVisit{}, deep);
  Immediate().for_each(Volume{block.extent()}, CountVisit{}, block);
  EXPECT_EQ(std::ranges::count(tall.download(), 1), tall.size());
  EXPECT_EQ(std::ranges::count(deep.download(), 1), deep.size());
  EXPECT_EQ(std::ranges::count(block.download(), 1), block.size());
  EXPECT_ERROR(too_large, "one launch", Immediate().for_each({1, 1LL << 31}, CountVisit{}, tall));
}

template <class T>
struct Double {
  __host__ __device__ void operator()(std::size_t i, View<T> values) const {
    values[i] = T(static_cast<float>(values[i]) * 2);
  }
};

template <class T>
void expect_small_float(Runner& runner) {
  static_assert(is_plain_data<T>);
  auto values = runner.working_buffer<T>(2);
  values.resize(3, T(1.5f));
  Graph graph;
  graph.fill(values.element(0), T(0.5f));
  graph.for_each(values, Double<T>{}, values);
  runner.run(graph);
  const std::vector<T> result = values.download();
  EXPECT_THAT((std::array{static_cast<float>(result[0]), static_cast<float>(result[1]), static_cast<float>(result[2])}),
              ElementsAre(1, 0, 3));
}

struct Square {
  __host__ __device__ void operator()(std::size_t /*i*/, ValueView<cuda::std::complex<float>> z) const { *z *= *z; }
};

TEST_P(Elements, SmallFloatsAndComplexNumbers) {
  expect_small_float<__half>(runner());
  expect_small_float<__nv_bfloat16>(runner());
  expect_small_float<__nv_fp8_e4m3>(runner());
  expect_small_float<__nv_fp8_e5m2>(runner());
#if __has_include(<cuda_fp4.h>)
  expect_small_float<__nv_fp6_e2m3>(runner());
  expect_small_float<__nv_fp6_e3m2>(runner());
  expect_small_float<__nv_fp4_e2m1>(runner());
#endif
  const auto pairs = runner().working_buffer<__half2>(3);
  Immediate().fill(pairs, __floats2half2_rn(1, 2));
  EXPECT_EQ(__high2float(pairs.download().back()), 2);

  static_assert(is_plain_data<std::complex<double>> && is_plain_data<cuda::std::complex<float>>);
  const auto z = runner().working_buffer<cuda::std::complex<float>, 0>(1);
  Immediate().fill(z, {0, 2});
  Immediate().for_each(z, Square{}, z);
  EXPECT_EQ(z.get().real(), -4);
}

struct MarkThroughViews {
  __host__ __device__ void operator()(std::size_t /*i*/, View3D<int> volume, View<int> line) const {
    const View3D<int> inner = volume.subview({1, 0, 1}, {2, 2, 1}).subview({1, 1, 0}, 1);
    inner(0, 0, 0) = 7;
    const View3D<const int> reading = volume;
    to_span(line.subview(1, 2)).back() = to_mdspan(reading)(2, 1, 1) + static_cast<int>(to_mdspan(reading).extent(2));
  }
};

TEST_P(Elements, SubViewsSpansAndMdspans) {
  const auto volume = runner().working_buffer<int, 3>({3, 2, 2});
  const auto line = runner().working_buffer<int>(4);
  Immediate().for_each(1, MarkThroughViews{}, volume, line);
  EXPECT_EQ(volume.download().back(), 7);
  EXPECT_THAT(line.download(), ElementsAre(0, 0, 9, 0));
  const std::span<const int> span = line.view();
  EXPECT_EQ(span.size(), 4);
  EXPECT_ERROR(out_of_range, "sub-view", line.view().subview(3, 2));
}

using CudaElements = GpuTest;

TEST_F(CudaElements, NeedNoDefaultConstructor) {
  Buffer<Identified> items(1, Identified(7), {});
  items.resize_with(3, Identify{});
  EXPECT_THAT(items.download(),
              ElementsAre(Field(&Identified::id, 7), Field(&Identified::id, 101), Field(&Identified::id, 102)));
}

struct Residue {
  __host__ __device__ std::uint8_t operator()(std::size_t i) const { return static_cast<std::uint8_t>(i % 251); }
};

TEST_F(CudaElements, HugeBuffersPastFourGibibytes) {
  constexpr std::size_t size = (std::size_t{1} << 32U) + 100'003;
  if (Device::current().properties().totalGlobalMem < 3 * size) GTEST_SKIP() << "needs 13 GB of device memory";
  Buffer<std::uint8_t> line(0);
  line.resize_with(size, Residue{});
  line.resize(size + 2, 254);
  Immediate().fill(line.slice(size - 3, 2), 255);
  EXPECT_THAT(line.slice(size - 4, 6).download(),
              ElementsAre(Residue{}(size - 4), 255, 255, Residue{}(size - 1), 254, 254));

  // The same bytes, one further on, as rows of a pitched volume.
  const Extent extent{1001, 2051, 2092};
  ASSERT_TRUE(extent.count() > (std::size_t{1} << 32U) && extent.count() < size - 4);
  const Buffer3D<std::uint8_t> volume(extent, 9, {});
  const Offset last{extent.width - 1, extent.height - 1, extent.depth - 1};
  EXPECT_EQ(volume.element(last).get(), 9);
  Immediate().copy(volume, line.slice(1, extent.count()));
  for (const std::size_t z : {std::size_t{0}, extent.depth / 2, last.z}) {
    const std::vector<std::uint8_t> slice = volume.slice({0, 0, z}, {extent.width, extent.height}).download();
    std::size_t index = 1 + (z * slice.size());
    EXPECT_TRUE(std::ranges::all_of(slice, [&](std::uint8_t value) { return value == Residue{}(index++); })) << z;
  }
}

}  // namespace
}  // namespace cugfx::test
