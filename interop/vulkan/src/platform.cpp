#include "platform.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include "fail.hpp"

namespace cugfx::vk {

namespace {

/// CUDA owns the descriptor after an import that succeeds, and only then.
void settle_import(cudaError_t status, int descriptor, std::string_view action, std::string_view name) {
  if (status != cudaSuccess) close(descriptor);
  cugfx::check(status, action, name);
}

}  // namespace

PFN_vkGetInstanceProcAddr system_loader() {
  static void* const library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) detail::fail(ErrorCode::vulkan, {}, "the Vulkan loader, libvulkan.so.1, is not installed");
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

std::string export_obstacle(const Api& api) {
  if (api.GetMemoryFdKHR == nullptr || api.GetSemaphoreFdKHR == nullptr) {
    return detail::text("the device was created without ",
                        api.GetMemoryFdKHR == nullptr ? memory_extension : semaphore_extension,
                        "; enable what cugfx::vk::requirements lists");
  }
  const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkPhysicalDeviceExternalSemaphoreInfo query{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
                                                    .pNext = &timeline,
                                                    .handleType = semaphore_handle_type};
  VkExternalSemaphoreProperties properties{.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  api.GetPhysicalDeviceExternalSemaphoreProperties(api.physical, &query, &properties);
  const bool exportable = (properties.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
  return exportable ? "" : "the driver cannot export timeline semaphores";
}

CudaMemory import_memory(const Api& api, VkDeviceMemory memory, VkDeviceSize size, std::string_view name) {
  const VkMemoryGetFdInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .memory = memory, .handleType = memory_handle_type};
  cudaExternalMemoryHandleDesc desc{};
  desc.type = cudaExternalMemoryHandleTypeOpaqueFd;
  desc.size = size;
  desc.flags = cudaExternalMemoryDedicated;
  check(api.GetMemoryFdKHR(api.device, &info, &desc.handle.fd), "export its memory", name);
  CudaMemory imported;
  settle_import(cudaImportExternalMemory(imported.put(), &desc), desc.handle.fd, "import its memory", name);
  return imported;
}

CudaSemaphore import_timeline(const Api& api, VkSemaphore semaphore) {
  const VkSemaphoreGetFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                     .semaphore = semaphore,
                                     .handleType = semaphore_handle_type};
  cudaExternalSemaphoreHandleDesc desc{};
  desc.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
  check(api.GetSemaphoreFdKHR(api.device, &info, &desc.handle.fd), "export a semaphore");
  CudaSemaphore imported;
  settle_import(cudaImportExternalSemaphore(imported.put(), &desc), desc.handle.fd, "import a semaphore", {});
  return imported;
}

}  // namespace cugfx::vk
