#pragma once

// The state behind a `Timeline`: a semaphore that CUDA has imported, and the watchers that keep it from causing a hang.

#include <mutex>

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/external_storage.hpp>
#include <cugfx/internal/teardown.hpp>
#include <cugfx/internal/timelines.hpp>
#include <cugfx/internal/vulkan_api.hpp>

namespace cugfx::vk {

/// What CUDA has been told to do with a timeline, and the two watchers that step in if it cannot. They use the
/// semaphore and its device, so they are stopped by the timeline or the context, whichever ends first.
struct Promise {
  void stop_watching() noexcept;
  /// Whether CUDA has been told to wait for a value that has not come yet.
  bool awaits_engine();

  /// The last value that CUDA was told to signal, and the highest that it was told to wait for.
  std::atomic<std::uint64_t> value = 0;
  std::atomic<std::uint64_t> awaited = 0;
  std::mutex mutex;
  /// The watch signals the promised value in CUDA's place after a kernel's fault.
  std::optional<detail::FaultWatch> watch;
  /// The guard keeps clean-up from waiting for a start that the engine does not signal.
  std::optional<detail::StallGuard> guard;
  /// This waits on the host for `awaited`, and gives false if the time runs out.
  std::function<bool(std::chrono::nanoseconds)> reaches_awaited;
};

class SharedSemaphore {
 public:
  SharedSemaphore(const Api& device, VkSemaphore borrowed, std::shared_ptr<Promise> promise,
                  std::chrono::nanoseconds timeout);
  ~SharedSemaphore() { promise_->stop_watching(); }
  SharedSemaphore(const SharedSemaphore&) = delete;
  SharedSemaphore& operator=(const SharedSemaphore&) = delete;

  [[nodiscard]] std::uint64_t counter() const;
  [[nodiscard]] std::uint64_t promised() const { return promise_->value; }
  /// Notes that CUDA will signal the value. `cudas_alone` says that Vulkan does not signal this timeline too. Only then
  /// is it watched for faults, because a signal from the host may not overtake one that Vulkan has pending.
  void promise(std::uint64_t value, bool cudas_alone);
  /// Queues CUDA's wait for the value.
  void await_on(cudaStream_t stream, std::uint64_t value);

  const Api& api;
  Owned<VkSemaphore> owned;
  VkSemaphore native;
  detail::CudaSemaphore imported;

 private:
  std::shared_ptr<Promise> promise_;
};

/// When this ends, the context's retire queue keeps the semaphore until CUDA has finished with it.
struct TimelineState {
  TimelineState(detail::ContextState& context, const Api& api, VkSemaphore borrowed, std::chrono::nanoseconds timeout);
  ~TimelineState();
  TimelineState(const TimelineState&) = delete;
  TimelineState& operator=(const TimelineState&) = delete;

  [[nodiscard]] SharedSemaphore& get() const;

  const detail::ContextState* owner;
  std::shared_ptr<Promise> promise = std::make_shared<Promise>();
  detail::Kept<SharedSemaphore> semaphore;
};

}  // namespace cugfx::vk
