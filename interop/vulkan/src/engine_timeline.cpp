#include "engine_timeline.hpp"

#include <cugfx/vulkan_engine.hpp>

#include "fail.hpp"
#include "platform.hpp"

namespace cugfx::vk {

void Promise::stop_watching() {
  const std::scoped_lock lock(mutex);
  watch.reset();
}

SharedSemaphore::SharedSemaphore(const Api& device, VkSemaphore borrowed, std::shared_ptr<Promise> promise)
    : api(device),
      owned(borrowed == VK_NULL_HANDLE ? make_timeline(api, true) : Owned<VkSemaphore>()),
      native(borrowed == VK_NULL_HANDLE ? owned.get() : borrowed),
      imported(detail::import_timeline(export_timeline(api, native))),
      promise_(std::move(promise)) {}

std::uint64_t SharedSemaphore::counter() const {
  std::uint64_t value = 0;
  check(api.GetSemaphoreCounterValue(api.device, native, &value), "query a semaphore");
  return value;
}

void SharedSemaphore::promise(std::uint64_t value, bool cudas_alone) {
  if (cudas_alone && !promise_->watch) promise_->watch.emplace(host_timeline(api, native), promise_->value);
  promise_->value = value;
}

TimelineState::TimelineState(detail::Session& session, const Api& api, VkSemaphore borrowed) : owner(&session) {
  const DeviceScope scope(session.device());
  keeper = session.adopt(std::make_unique<SharedSemaphore>(api, borrowed, promise));
}

TimelineState::~TimelineState() {
  promise->stop_watching();
  keeper->dropped = true;
}

SharedSemaphore& TimelineState::get() const {
  if (!keeper->storage) detail::fail(ErrorCode::no_context, "timeline", "the context that made it has been destroyed");
  return static_cast<SharedSemaphore&>(*keeper->storage);
}

VkSemaphore Timeline::native() const { return state_->get().native; }

void Timeline::reach(std::uint64_t value) const {
  const SharedSemaphore& semaphore = state_->get();
  if (semaphore.counter() >= value) return;
  const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, semaphore.native, value};
  check(semaphore.api.SignalSemaphore(semaphore.api.device, &info), "signal a semaphore");
}

}  // namespace cugfx::vk
