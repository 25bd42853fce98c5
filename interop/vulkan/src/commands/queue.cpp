#include "commands/queue.hpp"

#include <algorithm>

#include <cugfx/internal/fail.hpp>

namespace cugfx::vk {

using detail::fail;

namespace {

VkQueueFlags checked_abilities(const Api& api, const ContextDesc& desc) {
  if (desc.queue == nullptr) fail(ErrorCode::invalid_argument, {}, "the Vulkan queue must not be null");
  if (!desc.lock_queue != !desc.unlock_queue) {
    fail(ErrorCode::invalid_argument, {}, "give both lock_queue and unlock_queue, or neither");
  }
  const auto families = enumerate<VkQueueFamilyProperties>(api.GetPhysicalDeviceQueueFamilyProperties, api.physical);
  if (desc.queue_family >= families.size() ||
      (families[desc.queue_family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) == 0) {
    fail(ErrorCode::invalid_argument, {}, "queue family ", desc.queue_family, " is not a graphics or compute family");
  }
  return families[desc.queue_family].queueFlags;
}

}  // namespace

std::chrono::nanoseconds timeout_of(const ContextDesc& desc) {
  return std::clamp<std::chrono::milliseconds>(desc.timeout, {}, std::chrono::years(1));
}

Queue::Queue(const Api& api, const ContextDesc& desc, bool exportable, std::function<void()> on_stall)
    : api_(api),
      queue_(desc.queue),
      family_(desc.queue_family),
      has_graphics_((checked_abilities(api, desc) & VK_QUEUE_GRAPHICS_BIT) != 0),
      lock_(desc.lock_queue),
      unlock_(desc.unlock_queue),
      on_stall_(std::move(on_stall)),
      timeout_(timeout_of(desc)) {
  timeline_ = make_timeline(api, exportable);
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = family_};
  for (Recorder& recorder : recorders_) {
    recorder.pool = {api.device, api.CreateCommandPool, api.DestroyCommandPool, pool_info, "create a command pool"};
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = recorder.pool, .commandBufferCount = 1};
    check(api.AllocateCommandBuffers(api.device, &info, &recorder.commands), "allocate a command buffer");
  }
}

VkCommandBuffer Queue::begin() {
  if (submitted_ >= recorders_.size()) wait(submitted_ + 1 - recorders_.size());
  const Recorder& recorder = next_recorder();
  check(api_.ResetCommandPool(api_.device, recorder.pool, 0), "reset a command pool");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(api_.BeginCommandBuffer(recorder.commands, &info), "begin a command buffer");
  return recorder.commands;
}

std::uint64_t Queue::submit(std::optional<Wait> wait) {
  check(api_.EndCommandBuffer(next_recorder().commands), "end a command buffer");
  return send(next_recorder().commands, wait);
}

std::uint64_t Queue::mark(std::optional<Wait> wait) { return send(VK_NULL_HANDLE, wait); }

std::uint64_t Queue::send(VkCommandBuffer commands, std::optional<Wait> wait) {
  const std::uint64_t value = submitted_ + 1;
  const Wait awaited = wait.value_or(Wait{});
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = wait ? 1U : 0U,
                                             .pWaitSemaphoreValues = &awaited.value,
                                             .signalSemaphoreValueCount = 1,
                                             .pSignalSemaphoreValues = &value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = values.waitSemaphoreValueCount,
                          .pWaitSemaphores = &awaited.timeline,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = commands != VK_NULL_HANDLE ? 1U : 0U,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &timeline_.get()};
  if (lock_) lock_();
  const VkResult result = api_.QueueSubmit(queue_, 1, &info, VK_NULL_HANDLE);
  if (unlock_) unlock_();
  check_progress(result, "submit to the queue");
  return submitted_ = value;
}

void Queue::check_progress(VkResult result, std::string_view action) {
  if (result == VK_ERROR_DEVICE_LOST && !std::exchange(lost_, true)) on_stall_();
  check(result, action);
}

bool Queue::reached(std::uint64_t value) {
  if (reached_ < value)
    check_progress(api_.GetSemaphoreCounterValue(api_.device, timeline_, &reached_), "query a semaphore");
  return reached_ >= value;
}

VkResult Queue::try_wait(std::uint64_t value) const { return wait_for_timeline(api_, timeline_, value, timeout_); }

void Queue::wait(std::uint64_t value) {
  if (reached(value)) return;
  check_progress(try_wait(value), "wait for the queue");
  if (reached(value)) return;
  on_stall_();
  fail(ErrorCode::timeout, {}, "the Vulkan queue is stuck: its timeline is at ", reached_, " and should have reached ",
       value, "; is a submit waiting for a semaphore that nothing signals?");
}

}  // namespace cugfx::vk
