#pragma once

#include <cugfx/testing/vulkan_device.hpp>

namespace cugfx::demo {

/// Starts and ends Dear ImGui's Vulkan back end. What differs between its versions is all here.
class ImGuiVulkan {
 public:
  ImGuiVulkan(testing::VulkanDevice& device, VkRenderPass pass);
  ~ImGuiVulkan();
  ImGuiVulkan(const ImGuiVulkan&) = delete;
  ImGuiVulkan& operator=(const ImGuiVulkan&) = delete;

 private:
  vk::Owned<VkDescriptorPool> pool_;
};

}  // namespace cugfx::demo
