#include "engine/timeline.hpp"

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/timelines.hpp>
#include <cugfx/internal/vulkan_platform.hpp>
#include <cugfx/vulkan_engine.hpp>

namespace cugfx::vk {

namespace {

/// An engine may drop an object before it submits the start of a hand-over. The drop then waits for a start that cannot
/// come until it returns, so it gives up soon.
constexpr std::chrono::nanoseconds longest_wait_of_a_drop = std::chrono::seconds(1);

}  // namespace

void Promise::stop_watching() noexcept {
  const std::scoped_lock lock(mutex);
  // CUDA may still be waiting for this timeline, and once the guard is gone nothing else would note the stall.
  if (guard && awaited != 0) detail::look_for_stall();
  guard.reset();
  watch.reset();
}

bool Promise::awaits_engine() {
  const std::scoped_lock lock(mutex);
  return guard && !reaches_awaited({});
}

SharedSemaphore::SharedSemaphore(const Api& device, VkSemaphore borrowed, std::shared_ptr<Promise> promise,
                                 std::chrono::nanoseconds timeout)
    : api(device),
      owned(borrowed == VK_NULL_HANDLE ? make_timeline(api, true) : Owned<VkSemaphore>()),
      native(borrowed == VK_NULL_HANDLE ? owned.get() : borrowed),
      imported(detail::import_timeline(export_timeline(api, native))),
      promise_(std::move(promise)) {
  promise_->reaches_awaited = [this](std::chrono::nanoseconds patience) {
    return wait_for_timeline(api, native, promise_->awaited, patience) == VK_SUCCESS;
  };
  promise_->guard.emplace([this, patience = std::min(timeout, longest_wait_of_a_drop)] {
    if (!promise_->reaches_awaited(patience))
      detail::note_stall_until(imported.get(), promise_->awaited, imported.context());
  });
}

void SharedSemaphore::await_on(cudaStream_t stream, std::uint64_t value) {
  detail::await_timeline(imported.get(), value, stream);
  promise_->awaited = std::max<std::uint64_t>(promise_->awaited, value);
}

std::uint64_t SharedSemaphore::counter() const {
  std::uint64_t value = 0;
  check(api.GetSemaphoreCounterValue(api.device, native, &value), "query a semaphore");
  return value;
}

void SharedSemaphore::promise(std::uint64_t value, bool cudas_alone) {
  if (cudas_alone && !promise_->watch) promise_->watch.emplace(host_timeline(api, native), promise_->value);
  promise_->value = value;
}

TimelineState::TimelineState(detail::ContextState& context, const Api& api, VkSemaphore borrowed,
                             std::chrono::nanoseconds timeout)
    : owner(&context) {
  const DeviceScope scope(context.device());
  semaphore = context.retire_queue().keep(std::make_shared<SharedSemaphore>(api, borrowed, promise, timeout));
}

TimelineState::~TimelineState() { promise->stop_watching(); }

SharedSemaphore& TimelineState::get() const {
  if (semaphore.get() == nullptr)
    detail::fail(ErrorCode::no_context, "timeline", "the context that made it has been destroyed");
  return *semaphore.get();
}

VkSemaphore Timeline::native() const { return state_->get().native; }

void Timeline::reach(std::uint64_t value) const {
  const SharedSemaphore& semaphore = state_->get();
  if (semaphore.counter() >= value) return;
  const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, semaphore.native, value};
  check(semaphore.api.SignalSemaphore(semaphore.api.device, &info), "signal a semaphore");
}

}  // namespace cugfx::vk
