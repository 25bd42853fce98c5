#include "support/errors.hpp"
#include "support/gpu.hpp"
#include "support/pixels.hpp"

namespace cugfx::test {
namespace {

using CudaObjects = GpuTest;

__global__ void paint(SurfaceView surface) {
  const auto x = static_cast<int>(threadIdx.x);
  const auto y = static_cast<int>(threadIdx.y);
  surface.store(x, y, Pattern{}(x, y, 9));
}

__global__ void fetch(TextureView texture, View2D<float4> out) {
  out(threadIdx.x, threadIdx.y) = texture.sample(static_cast<float>(threadIdx.x), static_cast<float>(threadIdx.y));
}

TEST_F(CudaObjects, ASurfaceAndATextureKeepTheirArrayAlive) {
  auto array = std::make_unique<Array>(Extent{13, 7}, Format::rgba16_float);
  const Surface surface(*array);
  const Texture texture(*array, {.filter = cudaFilterModePoint, .normalized = false});
  array.reset();

  const Buffer2D<float4> out({13, 7});
  const Stream stream;
  paint<<<1, dim3(13, 7), 0, stream>>>(surface.view());
  fetch<<<1, dim3(13, 7), 0, stream>>>(texture.view(), out.view());
  const std::vector<float4> colors = out.download();
  EXPECT_TRUE(shows(std::as_bytes(std::span(colors)), {13, 7}, Format::rgba32_float, pattern(9), 500));
}

__global__ void write_late(int* value) {
  __nanosleep(900'000);
  *value = 7;
}

TEST_F(CudaObjects, AStreamWaitsForAnEvent) {
  const Buffer<int> value(1);
  const Stream first(cudaStreamNonBlocking);
  const Stream second(cudaStreamNonBlocking);
  const Event start(cudaEventDefault);
  const Event written(cudaEventDefault);
  start.record(first);
  write_late<<<1, 1, 0, first>>>(value.view().data());
  written.record(first);
  second.wait(written);
  second.synchronize();
  EXPECT_TRUE(written.done());
  EXPECT_GT(written.since(start).count(), 0);
  EXPECT_EQ(value.download().front(), 7);
}

TEST_F(CudaObjects, DevicesAreFoundByUuid) {
  for (const Device device : Device::all()) EXPECT_EQ(Device::with_uuid(device.uuid()), device);
  EXPECT_FALSE(Device::with_uuid({1, 2, 3}));
}

TEST_F(CudaObjects, PlainAllocationsRefuseTheHostExecutor) {
  const Buffer<int> plain(4, {"plain"});
  Graph graph;
  graph.fill(plain, 1);
  EXPECT_ERROR(unreachable_memory, "'plain'", Runner({.executor = Executor::host}).run(graph));
}

TEST(Devices, AMissingOneIsAClearError) {
  EXPECT_ERROR(no_cuda_device, has_gpu() ? "no CUDA device 99" : "host executor", Device(99));
}

}  // namespace
}  // namespace cugfx::test
