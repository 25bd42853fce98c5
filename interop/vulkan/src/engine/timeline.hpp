#pragma once

// What is behind a `Timeline`.

#include <mutex>

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/external_storage.hpp>
#include <cugfx/internal/teardown.hpp>
#include <cugfx/internal/timelines.hpp>
#include <cugfx/internal/vulkan_api.hpp>

namespace cugfx::vk {

/// What CUDA has been told to do with a timeline, and who steps in if it cannot. They use the semaphore and its device,
/// so they are stopped by the timeline or the session, whichever ends first.
struct Promise {
  void stop_watching() noexcept;
  /// Whether CUDA has been told to wait for a value that has not come yet.
  bool awaits_engine();

  /// The last value that CUDA was told to signal, and the highest that it was told to wait for.
  std::atomic<std::uint64_t> value = 0;
  std::atomic<std::uint64_t> awaited = 0;
  std::mutex mutex;
  /// It signals after a kernel's fault.
  std::optional<detail::FaultWatch> watch;
  /// It keeps clean-up from waiting for a start that the engine does not signal.
  std::optional<detail::StallGuard> guard;
  /// It waits on the host for `awaited`, and is false if the time runs out.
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
  /// The host may not overtake a signal that Vulkan has pending, so only a timeline that is `cudas_alone` is watched.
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

/// The session destroys the semaphore once CUDA is done with it.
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
