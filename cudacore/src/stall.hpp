#pragma once

// What keeps clean-up from hanging when CUDA waits for a graphics queue that is stuck or lost.

#include <cugfx/device.hpp>

namespace cugfx::detail {

/// `stalled()` is true until the work now queued on this stream, of the current device, is done.
void note_stall(cudaStream_t stream);

/// For memory that any stream may still be using, before it is destroyed. During a stall both are postponed, in order.
void finish_before_clean_up(std::optional<Device> device) noexcept;

}  // namespace cugfx::detail
