#pragma once

// Everything in the Vulkan layer that depends on the operating system.

#include "api.hpp"

namespace cugfx::vk {

inline constexpr const char* memory_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
inline constexpr const char* semaphore_extension = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME;
inline constexpr auto memory_handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
inline constexpr auto semaphore_handle_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;

using CudaMemory = detail::CudaOwner<cudaExternalMemory_t, cudaDestroyExternalMemory>;
using CudaSemaphore = detail::CudaOwner<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore>;

PFN_vkGetInstanceProcAddr system_loader();

/// Why the device cannot export memory and timeline semaphores, or empty.
std::string export_obstacle(const Api& api);

/// The memory is a dedicated allocation.
CudaMemory import_memory(const Api& api, VkDeviceMemory memory, VkDeviceSize size, std::string_view name);
CudaSemaphore import_timeline(const Api& api, VkSemaphore semaphore);

}  // namespace cugfx::vk
