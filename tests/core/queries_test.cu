#include <gmock/gmock.h>

#include <bit>

#include "support/errors.hpp"
#include "support/gpu.hpp"

namespace cugfx::test {
namespace {

using Queries = GpuTest;

TEST(Names, AreThoseOfCudasHeaders) {
  EXPECT_EQ(name_of(cudaMemoryTypeManaged), "cudaMemoryTypeManaged");
  EXPECT_EQ(name_of(cudaSharedmemCarveoutDefault), "cudaSharedmemCarveoutDefault");
  EXPECT_EQ(name_of(cudaGraphicsCubeFaceNegativeY), "cudaGraphicsCubeFaceNegativeY");
  EXPECT_EQ(name_of(PATCH_LEVEL), "PATCH_LEVEL");
  EXPECT_EQ(name_of(cudaGraphicsRegisterFlagsNone), "cudaGraphicsRegisterFlagsNone");
  EXPECT_EQ(name_of(std::bit_cast<cudaGraphicsRegisterFlags>(5)),
            "cudaGraphicsRegisterFlagsReadOnly | cudaGraphicsRegisterFlagsSurfaceLoadStore");
  EXPECT_EQ(name_of(std::bit_cast<cudaGraphicsMapFlags>(3)), "cudaGraphicsMapFlags(3)");
#ifdef CUGFX_HAS_EMULATION_ENUMS
  EXPECT_EQ(name_of(CUDA_EMULATION_STRATEGY_EAGER), "CUDA_EMULATION_STRATEGY_EAGER");
  EXPECT_EQ(name_of(CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT), "CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT");
#endif
}

TEST(Versions, AreKnownWithOrWithoutADriver) {
  EXPECT_EQ(to_string(runtime_version()),
            std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION / 10 % 100));
  EXPECT_TRUE(!has_gpu() || driver_version() >= (Version{runtime_version().major_number, 0}));
}

TEST_F(Queries, PointersAndDevices) {
  const Device device = Device::current();
  const Buffer<int> values(4);
  const int local = 0;
  EXPECT_EQ(pointer_attributes(values.view().data() + 1).device, device.ordinal());
  EXPECT_EQ(memory_type(&local), cudaMemoryTypeUnregistered);
  EXPECT_EQ(device.attribute(cudaDevAttrWarpSize), 32);
  EXPECT_NE(device.compute_mode(), cudaComputeModeProhibited);

  const std::size_t stack = device.limit(cudaLimitStackSize);
  device.set_limit(cudaLimitStackSize, stack + 1024);
  EXPECT_EQ(device.limit(cudaLimitStackSize), stack + 1024);
  device.set_limit(cudaLimitStackSize, stack);
  device.set_cache_preference(cudaFuncCachePreferL1);
  EXPECT_EQ(device.cache_preference(), cudaFuncCachePreferL1);
  device.set_cache_preference(cudaFuncCachePreferNone);
}

__global__ void __launch_bounds__(96) with_shared(int* out) {
  __shared__ int values[96];
  values[threadIdx.x] = *out;
  __syncthreads();
  out[threadIdx.x] = values[95 - threadIdx.x];
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
__global__ void clustered(int* blocks) {
#else
__global__ void __cluster_dims__(2, 1, 1) clustered(int* blocks) {
#endif
  atomicAdd(blocks, 1);
}

TEST_F(Queries, Kernels) {
  const Kernel kernel(with_shared);
  EXPECT_EQ(kernel.attributes().maxThreadsPerBlock, 96);
  EXPECT_GE(kernel.attributes().sharedSizeBytes, 96 * sizeof(int));
  kernel.set_cache_preference(cudaFuncCachePreferShared);
  kernel.set_shared_memory_carveout(50);
  EXPECT_EQ(kernel.attributes().preferredShmemCarveout, 50);
  EXPECT_ERROR(cuda, "carve-out to 101", kernel.set_shared_memory_carveout(101));
  EXPECT_FALSE(kernel.required_cluster_size());

  if (kernel.attributes().ptxVersion < 90) return;
  EXPECT_GE(kernel.max_cluster_size(96), 8);
  EXPECT_EQ(Kernel(clustered).required_cluster_size().value_or(0).x, 2);
  const auto blocks = make_value(0);
  Runner runner;
  Graph graph;
  auto pass = graph.kernel(clustered, {4, 1}, blocks).enable(false);
  runner.run(graph);
  pass.enable(true);
  runner.run(graph);
  EXPECT_EQ(blocks.get(), 4);
}

TEST_F(Queries, ManagedMemory) {
  const Device device = Device::current();
  if (device.attribute(cudaDevAttrConcurrentManagedAccess) == 0) GTEST_SKIP() << "the device takes no advice";
  const Buffer<char> values(1 << 21, {.memory = Memory::unified});
  const ManagedRange range(values);
  EXPECT_FALSE(range.read_mostly());
  EXPECT_EQ(range.preferred_location(), cudaInvalidDeviceId);
  range.advise(cudaMemAdviseSetReadMostly);
  range.advise(cudaMemAdviseSetPreferredLocation, std::nullopt);
  range.advise(cudaMemAdviseSetAccessedBy, device);
  range.prefetch(device);
  EXPECT_TRUE(range.read_mostly());
  EXPECT_EQ(range.preferred_location(), cudaCpuDeviceId);
  EXPECT_THAT(range.accessed_by(), ::testing::ElementsAre(device.ordinal()));
  check(cudaDeviceSynchronize(), "wait");
  EXPECT_EQ(range.last_prefetch_location(), device.ordinal());
  EXPECT_ERROR(invalid_argument, "'plain'", ManagedRange(Buffer<char>(1, {"plain"})));
}

TEST_F(Queries, AccessPolicyWindows) {
  if (Device::current().attribute(cudaDevAttrMaxAccessPolicyWindowSize) == 0) GTEST_SKIP() << "the device has none";
  const Buffer<float> values(1 << 16);
  const Stream stream;
  set_access_policy(stream, values.slice(1024, 4096), 0.5f);
  const cudaAccessPolicyWindow window = access_policy(stream);
  EXPECT_EQ(window.base_ptr, values.view().data() + 1024);
  EXPECT_EQ(window.num_bytes, 4096 * sizeof(float));
  EXPECT_EQ(window.hitRatio, 0.5f);
  reset_access_policy(stream);
  EXPECT_EQ(access_policy(stream).num_bytes, 0);
}

}  // namespace
}  // namespace cugfx::test
