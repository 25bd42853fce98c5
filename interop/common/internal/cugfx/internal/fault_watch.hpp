#pragma once

#include <atomic>
#include <functional>

#include <cugfx/core.hpp>
#include <cugfx/internal/stoppable_thread.hpp>

namespace cugfx::detail {

/// A timeline semaphore, as any thread of the host sees it.
struct HostTimeline {
  std::function<std::uint64_t()> value;
  std::function<void(std::uint64_t)> signal;
};

/// After a kernel's fault CUDA gives none of the signals that it has queued, and the application would wait for its
/// own graphics queue for ever. This gives them in CUDA's place, from a thread of its own.
class FaultWatch {
 public:
  /// For the current device. `promised` is the last value that CUDA has been told to signal.
  FaultWatch(HostTimeline timeline, const std::atomic<std::uint64_t>& promised);

 private:
  void watch(const std::future<void>& stop);
  [[nodiscard]] bool cuda_has_failed() const;

  HostTimeline timeline_;
  const std::atomic<std::uint64_t>& promised_;
  Device device_ = Device::current();
  Stream stream_{cudaStreamNonBlocking};
  Event probe_;
  StoppableThread thread_;
};

}  // namespace cugfx::detail
