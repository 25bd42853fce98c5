#pragma once

// The loader's functions under their usual names, but within this namespace and found at run time.

#include <vulkan/vulkan_core.h>

// clang-format off
#define CUGFX_LOADER_FUNCTIONS(F) \
  F(AllocateCommandBuffers) F(AllocateMemory) F(BeginCommandBuffer) F(BindBufferMemory) F(BindImageMemory) \
  F(CmdBeginRenderPass) F(CmdCopyBufferToImage) F(CmdCopyImageToBuffer) F(CmdPipelineBarrier) F(CreateBuffer) \
  F(CreateCommandPool) F(CreateDevice) F(CreateFence) F(CreateFramebuffer) F(CreateImage) F(CreateImageView) \
  F(CreateInstance) F(CreateRenderPass) F(DestroyBuffer) F(DestroyCommandPool) F(DestroyDevice) F(DestroyFence) \
  F(DestroyFramebuffer) F(DestroyImage) F(DestroyImageView) F(DestroyInstance) F(DestroyRenderPass) \
  F(DestroySurfaceKHR) F(DeviceWaitIdle) F(EndCommandBuffer) F(EnumerateDeviceExtensionProperties) \
  F(EnumeratePhysicalDevices) F(FreeMemory) F(GetBufferMemoryRequirements) \
  F(GetDeviceQueue) F(GetImageMemoryRequirements) F(GetInstanceProcAddr) F(GetPhysicalDeviceMemoryProperties) \
  F(GetPhysicalDeviceProperties2) F(GetPhysicalDeviceQueueFamilyProperties) F(GetPhysicalDeviceSurfaceSupportKHR) \
  F(MapMemory) F(QueueSubmit) F(QueueWaitIdle) F(ResetCommandPool) F(ResetFences) F(WaitForFences)
// clang-format on

namespace cugfx::testing {

#define CUGFX_DECLARE(name) inline PFN_vk##name vk##name = nullptr;
CUGFX_LOADER_FUNCTIONS(CUGFX_DECLARE)  // NOLINT(readability-identifier-naming)
#undef CUGFX_DECLARE

}  // namespace cugfx::testing
