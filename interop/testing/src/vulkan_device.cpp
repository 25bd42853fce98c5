#include <algorithm>
#include <limits>

#include <cugfx/internal/system_library.hpp>
#include <cugfx/internal/vulkan_api.hpp>
#include <cugfx/testing/guards.hpp>
#include <cugfx/testing/vulkan_device.hpp>

#include "vulkan_functions.hpp"

namespace cugfx::testing {

using vk::check;

namespace {

VkBool32 collect(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                 const VkDebugUtilsMessengerCallbackDataEXT* data, void* messages) {
  static_cast<std::vector<std::string>*>(messages)->emplace_back(data->pMessage);
  return VK_FALSE;
}

void open_loader() {
  [[maybe_unused]] static auto* const anchor = [] {
    const detail::SystemLibrary loader("libvulkan.so.1", ErrorCode::vulkan);
#define CUGFX_FIND(name) vk##name = loader.find<PFN_vk##name>("vk" #name);
    CUGFX_LOADER_FUNCTIONS(CUGFX_FIND)
#undef CUGFX_FIND
    // This instance is never destroyed. When the last one ends, NVIDIA's driver shuts down: that takes long, and ends
    // every EGL context too.
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance{};
    check(vkCreateInstance(&info, nullptr, &instance), "create a Vulkan instance; is a Vulkan driver installed?");
    return instance;
  }();
}

/// Gives the first of the wanted extensions that the device lacks, or null if it has them all.
const char* missing_extension(VkPhysicalDevice physical, const std::vector<const char*>& wanted) {
  const auto present = vk::enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr);
  const auto missing = std::ranges::find_if(wanted, [&](std::string_view name) {
    return std::ranges::none_of(present, [&](const VkExtensionProperties& each) { return name == each.extensionName; });
  });
  return missing == wanted.end() ? nullptr : *missing;
}

/// Ranks CUDA's current GPU highest, then other GPUs, then software devices. A device that cannot be used gets 0.
int rank_of(VkPhysicalDevice physical) {
  VkPhysicalDeviceIDProperties identity{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &identity};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  if (properties.properties.apiVersion < VK_API_VERSION_1_2) return 0;
  if (has_gpu() && Device::current().uuid() == std::to_array(identity.deviceUUID)) return 3;
  return properties.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

std::optional<std::uint32_t> graphics_family(VkPhysicalDevice physical, VkSurfaceKHR surface) {
  const auto families = vk::enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    VkBool32 presents = VK_TRUE;
    if (surface != VK_NULL_HANDLE &&
        vkGetPhysicalDeviceSurfaceSupportKHR(physical, family, surface, &presents) != VK_SUCCESS)
      continue;
    if (presents == VK_TRUE && (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) return family;
  }
  return std::nullopt;
}

}  // namespace

VulkanDevice::VulkanDevice(const VulkanDeviceOptions& options) {
  open_loader();
  make_instance(options);
  if (options.make_surface) {
    surface_ = {options.make_surface(instance_.get()),
                [this](VkSurfaceKHR surface) { vkDestroySurfaceKHR(instance_.get(), surface, nullptr); }};
  }
  choose_device(options);
  make_device(options);
  make_slots();
}

VulkanDevice::VulkanDevice(const vk::ContextDesc& own)
    : instance_(own.instance, [](VkInstance) {}),
      physical_(own.physical_device),
      family_(own.queue_family),
      device_(own.device, [](VkDevice) {}),
      queue_(own.queue),
      features_(own.features),
      lock_queue_(own.lock_queue),
      unlock_queue_(own.unlock_queue),
      borrowed_(true) {
  if (own.device == nullptr || own.queue == nullptr)
    detail::fail(ErrorCode::invalid_argument, {}, "the Vulkan device and queue must not be null");
  open_loader();
  make_slots();
}

VulkanDevice::~VulkanDevice() {
  with_queue([this] { return borrowed_ ? vkQueueWaitIdle(queue_) : vkDeviceWaitIdle(native()); });
}

VkResult VulkanDevice::with_queue(const std::function<VkResult()>& use) const {
  if (lock_queue_) lock_queue_();
  const VkResult result = use();
  if (unlock_queue_) unlock_queue_();
  return result;
}

void VulkanDevice::make_instance(const VulkanDeviceOptions& options) {
  std::vector<const char*> extensions = options.instance_extensions;
  if (options.validation) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = options.validation ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance{};
  check(vkCreateInstance(&info, nullptr, &instance),
        options.validation ? "create a Vulkan instance with the validation layer; is that installed?"
                           : "create a Vulkan instance");
  instance_ = {instance, [](VkInstance owned) { vkDestroyInstance(owned, nullptr); }};
  if (!options.validation) return;

  const VkDebugUtilsMessengerCreateInfoEXT messenger_info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = collect,
      .pUserData = &heard()};
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
  VkDebugUtilsMessengerEXT messenger{};
  check(create(instance, &messenger_info, nullptr, &messenger), "listen to the validation layer");
  messenger_ = {messenger, [=](VkDebugUtilsMessengerEXT owned) { destroy(instance, owned, nullptr); }};
}

void VulkanDevice::choose_device(const VulkanDeviceOptions& options) {
  auto candidates = vk::enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_.get());
  if (options.index) {
    if (*options.index >= candidates.size())
      detail::fail(ErrorCode::out_of_range, {}, "Vulkan has ", candidates.size(), " devices");
    candidates = {candidates[*options.index]};
  }
  int best = 0;
  std::string_view lacking = surface_ ? "a way to present to this display" : "a graphics queue";
  for (VkPhysicalDevice candidate : candidates) {
    const int rank = rank_of(candidate);
    const std::optional<std::uint32_t> family = graphics_family(candidate, surface());
    const char* missing = missing_extension(candidate, options.device_extensions);
    if (missing != nullptr) lacking = missing;
    if (rank <= best || !family || missing != nullptr) continue;
    best = rank;
    physical_ = candidate;
    family_ = *family;
  }
  if (best == 0) detail::fail(ErrorCode::vulkan, {}, "there is no Vulkan 1.2 device with ", lacking);
}

void VulkanDevice::make_device(const VulkanDeviceOptions& options) {
  vk::Requirements needs =
      options.interop_extensions ? vk::requirements(instance_.get(), physical_) : vk::Requirements{};
  if (surface_) needs.extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  needs.enable(features);
  VkPhysicalDeviceFeatures2 all_features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features};
  if (options.enable_features) options.enable_features(all_features, features);
  needs.extensions.insert(needs.extensions.end(), options.device_extensions.begin(), options.device_extensions.end());
  const float priority = 1;
  std::vector<VkDeviceQueueCreateInfo> queues{
      {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority}};
  const auto families = vk::enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical_);
  for (std::uint32_t family = 0; options.second_family && !second_family_ && family < families.size(); ++family) {
    if (family == family_ || (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    second_family_ = family;
    queues.push_back(queues.front());
    queues.back().queueFamilyIndex = family;
  }
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &all_features,
                                .queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                                .pQueueCreateInfos = queues.data(),
                                .enabledExtensionCount = static_cast<std::uint32_t>(needs.extensions.size()),
                                .ppEnabledExtensionNames = needs.extensions.data()};
  VkDevice device{};
  {
    const auto lock = vk::lock_driver();
    check(vkCreateDevice(physical_, &info, nullptr, &device), "create a Vulkan device");
  }
  device_ = {device, [](VkDevice owned) {
               const auto lock = vk::lock_driver();
               vkDestroyDevice(owned, nullptr);
             }};
  // A loader that is older than the validation layer looks up functions in a way that the layer warns about. Those
  // warnings say nothing about the program, so they are dropped.
  std::erase_if(heard(), [](const std::string& message) { return message.starts_with("vkGetDeviceProcAddr"); });
  features_ = features;
  features_.pNext = nullptr;
  vkGetDeviceQueue(device, family_, 0, &queue_);
}

void VulkanDevice::make_slots() {
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family_};
  const VkFenceCreateInfo fence_info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  for (Slot& slot : slots_) {
    slot.pool = {native(), vkCreateCommandPool, vkDestroyCommandPool, pool_info, "create a command pool"};
    slot.done = {native(), vkCreateFence, vkDestroyFence, fence_info, "create a fence"};
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = slot.pool, .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(native(), &info, &slot.commands), "allocate a command buffer");
  }
}

vk::ContextDesc VulkanDevice::context_desc(Executor executor) const {
  return {.instance = instance_.get(),
          .physical_device = physical_,
          .device = native(),
          .queue = queue_,
          .queue_family = family_,
          .executor = executor,
          .lock_queue = lock_queue_,
          .unlock_queue = unlock_queue_,
          .features = features_};
}

std::size_t VulkanDevice::wait_for_slot() {
  if (const Slot& slot = slots_[next_slot_]; slot.submitted)
    check(vkWaitForFences(native(), 1, &slot.done.get(), VK_TRUE, std::numeric_limits<std::uint64_t>::max()),
          "wait for a frame");
  return next_slot_;
}

void VulkanDevice::submit(const std::function<void(VkCommandBuffer)>& record, const SubmitSemaphores& semaphores) {
  Slot& slot = slots_[wait_for_slot()];
  slot.submitted = false;
  check(vkResetCommandPool(native(), slot.pool, 0), "reset a command pool");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(slot.commands, &begin), "begin a command buffer");
  record(slot.commands);
  check(vkEndCommandBuffer(slot.commands), "end a command buffer");

  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = semaphores.wait != VK_NULL_HANDLE ? 1U : 0U,
                          .pWaitSemaphores = &semaphores.wait,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &slot.commands,
                          .signalSemaphoreCount = semaphores.signal != VK_NULL_HANDLE ? 1U : 0U,
                          .pSignalSemaphores = &semaphores.signal};
  check(vkResetFences(native(), 1, &slot.done.get()), "reset a fence");
  check(with_queue([&] { return vkQueueSubmit(queue_, 1, &info, slot.done); }), "submit to the queue");
  slot.submitted = true;
  next_slot_ = (next_slot_ + 1) % slots_.size();
}

void VulkanDevice::wait_idle() const {
  check(with_queue([this] { return vkQueueWaitIdle(queue_); }), "wait for the queue");
}

vk::Owned<VkDeviceMemory> VulkanDevice::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                                 const void* next) const {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  const bool for_host = (required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0;
  const VkMemoryAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = next,
      .allocationSize = needs.size,
      .memoryTypeIndex = vk::memory_type(memory, needs.memoryTypeBits, required,
                                         for_host ? VkFlags{VK_MEMORY_PROPERTY_HOST_CACHED_BIT} : 0U)};
  return {native(), vkAllocateMemory, vkFreeMemory, info, "allocate memory"};
}

}  // namespace cugfx::testing
