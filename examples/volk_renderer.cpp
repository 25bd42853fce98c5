#define VOLK_IMPLEMENTATION
#include "volk_renderer.hpp"

#include <stdexcept>
#include <string>

namespace {

constexpr VkDeviceSize pixel_count = VkDeviceSize{Renderer::width} * Renderer::height;

void must(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan failed with " + std::to_string(result));
}

}  // namespace

Renderer::Renderer() {
  must(volkInitialize());
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  must(vkCreateInstance(&info, nullptr, &instance));
  volkLoadInstance(instance);

  std::array<VkPhysicalDevice, 16> gpus{};
  auto count = static_cast<std::uint32_t>(gpus.size());
  must(vkEnumeratePhysicalDevices(instance, &count, gpus.data()));
  for (VkPhysicalDevice each : std::span(gpus).first(count)) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(each, &properties);
    if (gpu == nullptr || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) gpu = each;
  }
  if (gpu == nullptr) throw std::runtime_error("there is no Vulkan device");

  std::array<VkQueueFamilyProperties, 16> families{};
  count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families.data());
  while ((families.at(family).queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) ++family;
}

Renderer::~Renderer() {
  if (device != nullptr) {
    vkDeviceWaitIdle(device);
    for (const Frame& frame : frames_) {
      vkDestroyFence(device, frame.done, nullptr);
      vkDestroyBuffer(device, frame.back_buffer, nullptr);
      vkFreeMemory(device, frame.memory, nullptr);
    }
    vkDestroyCommandPool(device, pool_, nullptr);
    vkDestroyDevice(device, nullptr);
  }
  vkDestroyInstance(instance, nullptr);
}

void Renderer::create_device(std::span<const char* const> extensions,
                             const VkPhysicalDeviceVulkan12Features& features) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo one_queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &one_queue,
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  must(vkCreateDevice(gpu, &info, nullptr, &device));
  volkLoadDevice(device);
  vkGetDeviceQueue(device, family, 0, &queue);
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
  must(vkCreateCommandPool(device, &pool, nullptr, &pool_));
  for (Frame& frame : frames_) create_frame(frame);
}

void Renderer::create_frame(Frame& frame) const {
  const VkCommandBufferAllocateInfo commands{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                             VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  must(vkAllocateCommandBuffers(device, &commands, &frame.commands));
  const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
  must(vkCreateFence(device, &fence, nullptr, &frame.done));
  const VkBufferCreateInfo buffer{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, pixel_count * 4,
                                  VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  must(vkCreateBuffer(device, &buffer, nullptr, &frame.back_buffer));

  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, frame.back_buffer, &needs);
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(gpu, &memory);
  constexpr VkMemoryPropertyFlags readable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  std::uint32_t type = 0;
  while (((needs.memoryTypeBits >> type) & 1U) == 0 || (memory.memoryTypes[type].propertyFlags & readable) != readable)
    ++type;
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
  must(vkAllocateMemory(device, &allocation, nullptr, &frame.memory));
  must(vkBindBufferMemory(device, frame.back_buffer, frame.memory, 0));
  must(vkMapMemory(device, frame.memory, 0, VK_WHOLE_SIZE, 0, &frame.pixels));
}

void Renderer::draw(VkImage image) {
  const Frame& frame = frames_.at(drawn_++ % frames_.size());
  must(vkWaitForFences(device, 1, &frame.done, VK_TRUE, UINT64_MAX));
  must(vkResetFences(device, 1, &frame.done));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  must(vkBeginCommandBuffer(frame.commands, &begin));
  const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent = {width, height, 1}};
  vkCmdCopyImageToBuffer(frame.commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, frame.back_buffer, 1, &all);
  const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(frame.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                       nullptr, 0, nullptr);
  must(vkEndCommandBuffer(frame.commands));
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &frame.commands};
  must(vkQueueSubmit(queue, 1, &submit, frame.done));
}

std::array<std::uint32_t, 2> Renderer::finish() {
  must(vkQueueWaitIdle(queue));
  const auto last_pixel = [this](std::size_t frame) {
    return static_cast<const std::uint32_t*>(frames_.at(frame % frames_.size()).pixels)[pixel_count - 1];
  };
  return {last_pixel(drawn_), last_pixel(drawn_ + 1)};
}
