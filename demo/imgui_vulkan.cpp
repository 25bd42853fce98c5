#include "imgui_vulkan.hpp"

#include <imgui_impl_vulkan.h>

#include "pipelines.hpp"

namespace cugfx::demo {

namespace {

// Templates, so that only the branches for the installed version are compiled.
template <class Info>
bool start(Info& info, VkRenderPass pass) {
  if constexpr (requires { info.PipelineInfoMain; }) {
    info.PipelineInfoMain.RenderPass = pass;
    return ImGui_ImplVulkan_Init(&info);
  } else if constexpr (requires { info.RenderPass; }) {
    info.RenderPass = pass;
    return ImGui_ImplVulkan_Init(&info);
  } else {
    return ImGui_ImplVulkan_Init(&info, pass);
  }
}

/// From 1.90 the back end does this itself.
template <class Commands>
void upload_font(Commands commands) {
  if constexpr (requires { ImGui_ImplVulkan_CreateFontsTexture(commands); })
    ImGui_ImplVulkan_CreateFontsTexture(commands);
}

}  // namespace

ImGuiVulkan::ImGuiVulkan(testing::VulkanDevice& device, VkRenderPass pass)
    : pool_(make_descriptor_pool(device.native(), 16)) {
  const vk::ContextDesc handles = device.context_desc();
  ImGui_ImplVulkan_InitInfo info{};
  info.Instance = handles.instance;
  info.PhysicalDevice = handles.physical_device;
  info.Device = handles.device;
  info.QueueFamily = handles.queue_family;
  info.Queue = handles.queue;
  info.DescriptorPool = pool_;
  info.MinImageCount = info.ImageCount = testing::VulkanDevice::frames_in_flight;
  if (!start(info, pass)) throw std::runtime_error("Dear ImGui cannot use Vulkan");
  device.submit(upload_font<VkCommandBuffer>);
}

ImGuiVulkan::~ImGuiVulkan() { ImGui_ImplVulkan_Shutdown(); }

}  // namespace cugfx::demo
