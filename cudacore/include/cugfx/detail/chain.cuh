#pragma once

namespace cugfx::detail {

/// The first statement of every kernel of cugfx's making. From sm_90 it lets the next kernel of a graph be
/// scheduled at once, and holds this one until its predecessors' writes are visible.
__device__ __forceinline__ void await_predecessors() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // Letting go early costs each block a little, which only a small grid gains back.
  if (gridDim.x * gridDim.y * gridDim.z <= 2048) cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

}  // namespace cugfx::detail
