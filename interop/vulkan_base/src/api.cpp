#include <algorithm>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/vulkan_api.hpp>
#include <cugfx/internal/vulkan_platform.hpp>

namespace cugfx::vk {

using detail::fail;

namespace {

template <class Function>
void require(Function function, std::string_view name) {
  if (function != nullptr) return;
  fail(ErrorCode::vulkan, {}, "vk", name, " is missing; create the instance with an apiVersion of 1.2 or later");
}

}  // namespace

PhysicalApi::PhysicalApi(VkInstance instance, VkPhysicalDevice physical_device, PFN_vkGetInstanceProcAddr get)
    : physical(physical_device) {
  if (instance == nullptr || physical == nullptr) {
    fail(ErrorCode::invalid_argument, {}, "the Vulkan instance and physical device must not be null");
  }
  if (get == nullptr) get = system_loader();
#define CUGFX_LOAD(name) require((name) = reinterpret_cast<PFN_vk##name>(get(instance, "vk" #name)), #name);
  CUGFX_INSTANCE_FUNCTIONS(CUGFX_LOAD)
#undef CUGFX_LOAD

  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  GetPhysicalDeviceProperties2(physical, &properties);
  device_name = properties.properties.deviceName;
  if (properties.properties.apiVersion < VK_API_VERSION_1_2) {
    fail(ErrorCode::vulkan, device_name, "cugfx needs a device with Vulkan 1.2 or later");
  }
  VkPhysicalDeviceVulkan11Properties more{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  properties.pNext = &more;
  GetPhysicalDeviceProperties2(physical, &properties);
  std::ranges::copy(more.deviceUUID, uuid.begin());
  nanoseconds_per_tick = properties.properties.limits.timestampPeriod;
  max_allocation_size = more.maxMemoryAllocationSize;
  GetPhysicalDeviceMemoryProperties(physical, &memory_properties);
}

Api::Api(const PhysicalApi& physical_api, VkDevice logical_device) : PhysicalApi(physical_api), device(logical_device) {
  if (device == nullptr) fail(ErrorCode::invalid_argument, {}, "the Vulkan device must not be null");
#define CUGFX_LOAD(name) name = reinterpret_cast<PFN_vk##name>(GetDeviceProcAddr(device, "vk" #name));
#define CUGFX_REQUIRE(name) require(name, #name);
  CUGFX_DEVICE_FUNCTIONS(CUGFX_LOAD)
  CUGFX_EXTENSION_FUNCTIONS(CUGFX_LOAD)
  CUGFX_DEVICE_FUNCTIONS(CUGFX_REQUIRE)
#undef CUGFX_REQUIRE
#undef CUGFX_LOAD
}

std::unique_lock<std::mutex> lock_driver() {
  // The mutex is never destroyed, so that devices can still be destroyed while the program exits.
  static auto& mutex = *new std::mutex;
  return std::unique_lock(mutex);
}

VkResult wait_for_timeline(const Api& api, VkSemaphore timeline, std::uint64_t value,
                           std::chrono::nanoseconds timeout) {
  const VkSemaphoreWaitInfo info{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1, .pSemaphores = &timeline, .pValues = &value};
  return api.WaitSemaphores(api.device, &info, static_cast<std::uint64_t>(timeout.count()));
}

Owned<VkSemaphore> make_timeline(const Api& api, bool exportable) {
  const VkExportSemaphoreCreateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                             .handleTypes = semaphore_handle_type};
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .pNext = exportable ? &exported : nullptr,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  return {api.device, api.CreateSemaphore, api.DestroySemaphore, info, "create a timeline semaphore"};
}

}  // namespace cugfx::vk
