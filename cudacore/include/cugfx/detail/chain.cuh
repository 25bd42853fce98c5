#pragma once

namespace cugfx::detail {

/// The first statement of every kernel of cugfx's making. From sm_90 it holds this one until its predecessors'
/// writes are visible, and may let the next kernel of a graph be scheduled at once.
__device__ __forceinline__ void await_predecessors() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // This doubles what it costs to start a block, which only a small grid gains back.
  if (gridDim.x * gridDim.y * gridDim.z <= 256) cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

}  // namespace cugfx::detail
