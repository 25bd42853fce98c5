#include "routes/external_route.hpp"

#include <cugfx/internal/result.hpp>
#include <cugfx/internal/vulkan_platform.hpp>

namespace cugfx::vk {

ExternalRouter::ExternalRouter(const Api& api, Queue& queue)
    : queue_(queue), barrier_(api), cuda_timeline_(std::make_shared<Owned<VkSemaphore>>(make_timeline(api, true))) {
  import_timelines(export_timeline(api, queue.timeline()), share_timeline(api, cuda_timeline_));
  guard_clean_up([&queue](std::uint64_t value) { return queue.try_wait(value) == VK_SUCCESS; });
}

void ExternalRouter::record(Objects objects, void (Barrier::*transfer)(const Object&, std::uint32_t)) {
  VkCommandBuffer commands = queue_.begin();
  for (const detail::GraphicsObject* object : objects)
    (barrier_.*transfer)(*static_cast<const Object*>(object), queue_.family());
  barrier_.record(commands);
}

std::uint64_t ExternalRouter::leave_graphics(Objects objects) {
  record(objects, &Barrier::release);
  return queue_.submit();
}

void ExternalRouter::return_to_graphics(Objects objects, std::uint64_t after) {
  // The application cannot use what does not come back, so a passing lack of memory is worth another try.
  const auto submit = [&] {
    record(objects, &Barrier::acquire);
    queue_.submit(Queue::Wait{*cuda_timeline_, after});
  };
  if (!detail::unless_refused({ErrorCode::out_of_memory}, submit)) submit();
}

/// When frames overlap, the wait is faster in a submit of its own. It still holds back all later submits.
void ExternalRouter::return_parked(Objects objects, std::uint64_t after) {
  queue_.mark(Queue::Wait{*cuda_timeline_, after});
  record(objects, &Barrier::acquire);
  queue_.submit();
}

}  // namespace cugfx::vk
