#pragma once

// What is behind a `Timeline`.

#include <mutex>

#include "api.hpp"
#include "fault_watch.hpp"
#include "os_handles.hpp"
#include "session.hpp"

namespace cugfx::vk {

/// The last value that CUDA was told to signal, and who signals it after a kernel's fault. The watch must end before
/// the semaphore or its device does, so it is stopped by the timeline or the session, whichever ends first.
struct Promise {
  void stop_watching();

  std::atomic<std::uint64_t> value = 0;
  std::mutex mutex;
  std::optional<detail::FaultWatch> watch;
};

class SharedSemaphore final : public detail::Storage {
 public:
  SharedSemaphore(const Api& device, VkSemaphore borrowed, std::shared_ptr<Promise> promise);
  ~SharedSemaphore() override { promise_->stop_watching(); }

  [[nodiscard]] std::uint64_t counter() const;
  [[nodiscard]] std::uint64_t promised() const { return promise_->value; }
  /// The host may not overtake a signal that Vulkan has pending, so only a timeline that is `cudas_alone` is watched.
  void promise(std::uint64_t value, bool cudas_alone);

  const Api& api;
  Owned<VkSemaphore> owned;
  VkSemaphore native;
  detail::CudaSemaphore imported;

 private:
  std::shared_ptr<Promise> promise_;
};

/// The session destroys the semaphore once CUDA is done with it.
struct TimelineState {
  TimelineState(detail::Session& session, const Api& api, VkSemaphore borrowed);
  ~TimelineState();
  TimelineState(const TimelineState&) = delete;
  TimelineState& operator=(const TimelineState&) = delete;

  [[nodiscard]] SharedSemaphore& get() const;

  const detail::Session* owner;
  std::shared_ptr<Promise> promise = std::make_shared<Promise>();
  std::shared_ptr<detail::Allocation> keeper;
};

}  // namespace cugfx::vk
