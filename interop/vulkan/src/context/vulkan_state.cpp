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
  if (!has_zero_copy()) return;
  if (const detail::Verdict exports = can_export(api); !exports) rule_out_zero_copy(exports.error());
}

detail::Verdict VulkanState::has_in_queue() const {
  if (!has_zero_copy() || (api().CmdCuLaunchKernelNVX != nullptr && api().GetImageViewHandleNVX != nullptr))
    return has_zero_copy();
  return detail::obstacle(
      "the device lacks VK_NVX_binary_import and VK_NVX_image_view_handle, or they are not enabled");
}

bool VulkanState::shut_down(const std::function<void()>& wait_for_gpu, bool already_reported) {
  const DeviceScope scope(device());
  vulkan_->last_objects = retire_queue().take_all();
  try {
    wait_for_gpu();
  } catch (const Error& error) {
    if (!already_reported) log(error.what());
    expect_stall();
    // After a time-out, or while CUDA still waits for the queue, the objects may yet be used and so are leaked. Those
    // of a lost device can be destroyed once CUDA has stopped waiting.
    if (error.code() == ErrorCode::timeout || detail::stalled()) {
      std::ignore = vulkan_.release();
      return false;
    }
  }
  vulkan_->last_objects.clear();
  return true;
}

Executor VulkanState::executor() const {
  const bool in_queue = requested_executor() == Executor::in_queue && has_in_queue();
  return in_queue ? Executor::in_queue : ContextState::executor();
}

std::shared_ptr<detail::MemorySource> VulkanState::working_source() {
  return executor() == Executor::in_queue ? make_working_source(*this) : ContextState::working_source();
}

detail::Result<std::unique_ptr<detail::SharedStorage>> VulkanState::share(const std::shared_ptr<Object>& object,
                                                                          const detail::Description& description) {
  return detail::unless_refused({ErrorCode::cuda}, [&] {
    return make_vulkan_storage(
        api(), samplers(), router(), object, description,
        std::make_shared<detail::ImportedMemory>(export_memory(api(), object->memory(), description.name),
                                                 object->requirements().size, true, description.name));
  });
}

detail::Result<void> VulkanState::build_in_queue(const detail::GraphData& graph, detail::Plan& plan,
                                                 CommandTarget& target) {
  vulkan_->kernels.retire_unloaded(retire_queue());
  const QueueTools tools{api(), target, vulkan_->kernels, retire_queue(), detail::architecture_of(Device::current())};
  return make_in_queue_executable(tools, graph.passes, graph.timed)
      .transform([&](std::unique_ptr<detail::Executable> executable) {
        plan.executable = std::move(executable);
        plan.executor = Executor::in_queue;
      });
}

bool VulkanState::ready_to_free() {
  // CUDA's imports wait for the whole device as they end, which would hang if it were waiting for a stuck queue.
  detail::look_for_stall();
  return true;
}

}  // namespace cugfx::vk
