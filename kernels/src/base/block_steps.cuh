#pragma once

// Lets the work of a block of threads be written once, for the GPU and for the host.

#include <cugfx/detail/each_pass.cuh>

namespace cugfx::kernels {

/// Limits the number of blocks that a kernel asks to have on a multiprocessor at once. One of sm_75 holds only four.
__host__ __device__ constexpr int blocks_that_fit(int wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  if (wanted > 4) return 4;
#endif
  return wanted;
}

/// Calls `step(thread)` for each of the block's threads. None goes on before all have taken the step.
template <class Step>
__host__ __device__ __forceinline__ void with_all_threads([[maybe_unused]] int threads, const Step& step) {
#ifdef __CUDA_ARCH__
  step(static_cast<int>(threadIdx.x));
  __syncthreads();
#else
  for (int thread = 0; thread < threads; ++thread) step(thread);
#endif
}

/// Does the same for a block of the usual size.
template <class Step>
__host__ __device__ __forceinline__ void with_all_threads(const Step& step) {
  with_all_threads(static_cast<int>(detail::threads_per_block), step);
}

}  // namespace cugfx::kernels
