#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <optional>

namespace cugfx {

/// The kind of CUDA memory that a buffer is allocated in.
enum class Memory : std::uint8_t {
  device,
  unified,  ///< This is managed memory, which the host may touch while no kernel does.
  pinned,   ///< This is host memory that kernels reach over the bus.
};

/// The stream for a call that works on a buffer or image. Given a stream, the call queues its work there and returns.
/// Given none, the work runs after all work on CUDA's blocking streams, and the call waits for it. Either way, the work
/// keeps its place among other calls on the resource and among the runs of graphs that use it.
using OptionalStream = std::optional<cudaStream_t>;

}  // namespace cugfx
