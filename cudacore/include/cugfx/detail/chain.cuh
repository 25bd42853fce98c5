#pragma once

namespace cugfx::detail {

/// Every kernel that cugfx makes calls this first. From sm_90 on, it holds the kernel until its predecessors' writes
/// are visible, and may let the graph's next kernel be scheduled at once.
__device__ __forceinline__ void await_predecessors() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // An early release doubles the cost of starting a block, and only a small grid gains that back.
  if (gridDim.x * gridDim.y * gridDim.z <= 256) cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

}  // namespace cugfx::detail
