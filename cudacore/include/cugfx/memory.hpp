#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <optional>

namespace cugfx {

enum class Memory : std::uint8_t {
  device,
  unified,  ///< managed memory, which the host may touch while no kernel does
  pinned,   ///< host memory that kernels reach over the bus
};

/// With a stream, a call is queued on it and returns. With none, it runs after all work on CUDA's blocking streams
/// and waits. Either way it keeps its place among the runs of graphs that use the resource.
using OptionalStream = std::optional<cudaStream_t>;

}  // namespace cugfx
