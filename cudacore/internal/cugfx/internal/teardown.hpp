#pragma once

// What keeps clean-up from hanging when CUDA waits for a graphics queue that is stuck or lost.

#include <functional>

#include <cugfx/device.hpp>

namespace cugfx::detail {

/// `stalled()` is true until the work now queued on this stream, of the current device, is done.
void note_stall(cudaStream_t stream);

/// Stands for a graphics queue that CUDA waits for. Its function, which any thread may call, waits for the same
/// within a time-out, and otherwise notes a stall.
class StallGuard {
 public:
  explicit StallGuard(std::function<void()> await);
  ~StallGuard();
  StallGuard(const StallGuard&) = delete;
  StallGuard& operator=(const StallGuard&) = delete;

  void await() const { await_(); }

 private:
  std::function<void()> await_;
};

/// Calls every guard. It comes before clean-up that waits for the device, which has no time-out.
void look_for_stall() noexcept;

}  // namespace cugfx::detail
