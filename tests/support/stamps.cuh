#pragma once

// Frames that carry their number in every texel, so that a stale or early read shows.

#include <cugfx/core.hpp>

namespace cugfx::test {

__host__ __device__ inline void spin([[maybe_unused]] unsigned microseconds) {
#ifdef __CUDA_ARCH__
  const long long end = clock64() + (2000LL * microseconds);
  while (clock64() < end) {
  }
#endif
}

/// Writes the number as an RGBA8 texel. The last texel, which tests read, is written late.
struct Stamp {
  __host__ __device__ void operator()(int x, int y, SurfaceView image, unsigned number, unsigned delay_us) const {
    if (x == image.width - 1 && y == image.height - 1) spin(delay_us);
    image.store_texel(x, y, {number});
  }
};

/// Notes the number in the last texel, late.
struct LogTexel {
  __host__ __device__ void operator()(std::size_t /*i*/, unsigned* log, ConstSurfaceView image, unsigned slot,
                                      unsigned delay_us) const {
    spin(delay_us);
    log[slot] = image.load_texel(image.width - 1, image.height - 1).x;
  }
};

static __global__ void stamp_kernel(SurfaceView image, unsigned number, unsigned delay_us) {
  for (auto i = static_cast<int>(threadIdx.x); i < image.width * image.height; i += static_cast<int>(blockDim.x)) {
    Stamp{}(i % image.width, i / image.width, image, number, delay_us);
  }
}

/// As a user of `map` would: a launch, or a loop on the host executor.
inline void stamp_mapped(bool on_gpu, SurfaceView image, unsigned number, cudaStream_t stream = nullptr,
                         unsigned delay_us = 0) {
  if (on_gpu) {
    stamp_kernel<<<1, 256, 0, stream>>>(image, number, delay_us);
    return;
  }
  for (int i = 0; i < image.width * image.height; ++i) image.store_texel(i % image.width, i / image.width, {number});
}

inline float4 color_of_stamp(unsigned number) { return decode(Format::rgba8_unorm, {number}); }

}  // namespace cugfx::test
