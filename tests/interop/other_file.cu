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
  // Never true. Real kernels have such lines, and they must not keep the code from loading in Vulkan.
  if (*value < 0) printf("negative: %d\n", *value);
  if (x < width && y < height) surf2Dwrite(*value, surface, x * 4, y);
}

}  // namespace cugfx::test
