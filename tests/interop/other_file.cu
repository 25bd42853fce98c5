// Kernels in a file that includes nothing of cugfx.

#include <cstdio>

#include "other_file.hpp"

// NOLINTNEXTLINE(misc-use-anonymous-namespace): `static` is what gives two files' kernels one name
static __global__ void step(int* values) { values[threadIdx.x] *= 10; }

namespace cugfx::test {

StepKernel step_from_other_file() { return step; }

__global__ void paint_raw(cudaSurfaceObject_t surface, const int* value, int width, int height) {
  const auto x = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  if (x < width && y < height) surf2Dwrite(*value, surface, x * 4, y);
}

// Real files have such kernels, and they must not keep their neighbours from loading in Vulkan.
// NOLINTNEXTLINE(misc-use-internal-linkage): nvcc would drop a static kernel that nothing launches
__global__ void print_value(const int* value) { printf("value: %d\n", *value); }

}  // namespace cugfx::test
