#include "context/vulkan_state.hpp"

#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/device_code.hpp>
#include <cugfx/internal/teardown.hpp>
#include <cugfx/internal/vulkan_platform.hpp>

#include "context/sources.hpp"
#include "routes/vulkan_storage.hpp"

namespace cugfx::vk {

Api load_api(const ContextDesc& desc) {
  return {{desc.instance, desc.physical_device, desc.get_instance_proc_addr}, desc.device};
}

VulkanState::VulkanState(const ContextDesc& desc, const Api& api)
    : ContextState({desc.executor, desc.cuda_device, desc.stream, desc.log}, {"Vulkan", api.device_name, api.uuid}),
      vulkan_(std::make_unique<Vulkan>(api)) {
  if (zero_copy_obstacle().empty()) rule_out_zero_copy(export_obstacle(api));
  in_queue_obstacle_ = zero_copy_obstacle();
  if (in_queue_obstacle_.empty() && (api.CmdCuLaunchKernelNVX == nullptr || api.GetImageViewHandleNVX == nullptr)) {
    in_queue_obstacle_ = "the device lacks VK_NVX_binary_import and VK_NVX_image_view_handle, or they are not enabled";
  }
}

bool VulkanState::shut_down(const std::function<void()>& wait_for_gpu, bool already_reported) {
  const DeviceScope scope(device());
  for (auto& storage : take_all_storage()) vulkan_->retired.push_back({{}, std::move(storage)});
  try {
    wait_for_gpu();
  } catch (const Error& error) {
    if (!already_reported) log(error.what());
    expect_stall();
    // A lost device may be cleaned up, once CUDA has let go of it.
    if (error.code() == ErrorCode::timeout || detail::stalled()) {
      std::ignore = vulkan_.release();
      return false;
    }
  }
  vulkan_->retired.clear();
  return true;
}

void VulkanState::rule_out_sharing(const std::string& obstacle) {
  rule_out_zero_copy(obstacle);
  in_queue_obstacle_ = obstacle;
}

Executor VulkanState::executor() const {
  const bool in_queue = requested_executor() == Executor::in_queue && in_queue_obstacle_.empty();
  return in_queue ? Executor::in_queue : ContextState::executor();
}

std::shared_ptr<detail::MemorySource> VulkanState::working_source() {
  return executor() == Executor::in_queue ? make_working_source(*this) : ContextState::working_source();
}

std::unique_ptr<detail::SharedStorage> VulkanState::share(const std::shared_ptr<Object>& object,
                                                          const detail::Description& description) {
  return make_vulkan_storage(
      api(), samplers(), router(), object, description,
      std::make_shared<detail::ImportedMemory>(export_memory(api(), object->memory(), description.name),
                                               object->requirements().size, true, description.name));
}

void VulkanState::build_in_queue(const detail::GraphData& graph, detail::Plan& plan, CommandTarget& target) {
  for (auto& module : vulkan_->kernels.take_unloaded()) adopt(std::move(module))->dropped = true;
  plan.executable = make_in_queue_executable(
      {api(), target, vulkan_->kernels, *this, detail::architecture_of(Device::current())}, graph.passes, graph.timed);
  plan.executor = Executor::in_queue;
}

void VulkanState::retire(std::vector<std::unique_ptr<detail::Storage>>& dropped) {
  std::deque<Retired>& retired = vulkan_->retired;
  for (auto& storage : dropped) retired.push_back({{}, std::move(storage)});
  if (!retired.empty() && !retired.back().done) {
    const Milestone now = mark();
    for (Retired& entry : retired) {
      if (!entry.done) entry.done = now;
    }
  }
  if (retired.empty() || !may_free() || !retired.front().done()) return;
  // CUDA's imports wait for the device as they end.
  detail::look_for_stall();
  while (!retired.empty() && retired.front().done()) retired.pop_front();
}

}  // namespace cugfx::vk
