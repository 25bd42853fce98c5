#include "vulkan_own.hpp"

#include <cstring>

namespace cugfx::test {

namespace {

vk::MemoryPlace place(const testing::VulkanDevice& device, VkMemoryRequirements needs, Placing placing,
                      const VkMemoryDedicatedAllocateInfo& dedicated, vk::Owned<VkDeviceMemory>& memory) {
  if (placing == Placing::ordinary) {
    memory = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    return {};
  }
  const VkDeviceSize offset = placing == Placing::at_offset ? 3 * needs.alignment : 0;
  needs.size += 2 * offset;
  memory = allocate_exportable(device, needs, placing == Placing::dedicated ? &dedicated : nullptr);
  return {memory, needs.size, offset, placing == Placing::dedicated};
}

}  // namespace

VkImageCreateInfo create_info(const ImageDesc& desc) {
  constexpr std::array types{VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D, VK_IMAGE_TYPE_2D};
  const bool cube = desc.kind == ArrayKind::cube;
  VkImageCreateInfo info = testing::image_info(desc.extent, vk::native_format(desc.format));
  info.flags = cube ? VkFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0U;
  info.imageType = types.at(static_cast<std::size_t>(desc.kind));
  info.mipLevels = static_cast<std::uint32_t>(desc.levels);
  info.arrayLayers = static_cast<std::uint32_t>(std::max(desc.layers, 1) * (cube ? 6 : 1));
  info.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  return info;
}

bool device_supports(const testing::VulkanDevice& device, const VkImageCreateInfo& info) {
  VkImageFormatProperties limits{};
  return vkGetPhysicalDeviceImageFormatProperties(device.physical(), info.format, info.imageType, info.tiling,
                                                  info.usage, info.flags, &limits) == VK_SUCCESS;
}

vk::Owned<VkDeviceMemory> allocate_exportable(const testing::VulkanDevice& device, const VkMemoryRequirements& needs,
                                              const VkMemoryDedicatedAllocateInfo* dedicated) {
  VkExportMemoryAllocateInfo exported = *vk::exportable_memory();
  exported.pNext = dedicated;
  const bool addressable = vk::requirements(device.context_desc().instance, device.physical()).buffer_device_address &&
                           (dedicated == nullptr || dedicated->image == VK_NULL_HANDLE);
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, &exported,
                                        addressable ? VkFlags{VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT} : 0U};
  return device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &flags);
}

ExternalMemory export_memory(const testing::VulkanDevice& device, const vk::MemoryPlace& place) {
  const VkMemoryGetFdInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, place.memory,
                                  VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  ExternalMemory exported{-1, place.size, place.offset, place.dedicated};
  vk::check(reinterpret_cast<PFN_vkGetMemoryFdKHR>(vkGetDeviceProcAddr(device.native(), "vkGetMemoryFdKHR"))(
                device.native(), &info, &exported.fd),
            "export");
  return exported;
}

OwnImage::OwnImage(testing::VulkanDevice& device, const VkImageCreateInfo& info, Placing placing,
                   VkImageAspectFlags aspects)
    : import_{.info = info, .layout = VK_IMAGE_LAYOUT_GENERAL, .name = "their image"} {
  if (placing != Placing::ordinary) import_.info.pNext = vk::exportable_image();
  image_ = {device.native(), vkCreateImage, vkDestroyImage, import_.info, "create an image"};
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device.native(), image_, &needs);
  import_.image = image_;
  import_.memory = place(device, needs, placing,
                         {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = image_}, memory_);
  vk::check(vkBindImageMemory(device.native(), image_, memory_, import_.memory.offset), "bind an image");
  testing::make_general(device, image_, aspects);
}

OwnBuffer::OwnBuffer(const testing::VulkanDevice& device, VkDeviceSize bytes, Placing placing, VkBufferUsageFlags usage)
    : import_{.info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                       placing != Placing::ordinary ? vk::exportable_buffer() : nullptr, 0, bytes, usage},
              .name = "their buffer"} {
  buffer_ = {device.native(), vkCreateBuffer, vkDestroyBuffer, import_.info, "create a buffer"};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device.native(), buffer_, &needs);
  import_.buffer = buffer_;
  import_.memory = place(device, needs, placing,
                         {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .buffer = buffer_}, memory_);
  vk::check(vkBindBufferMemory(device.native(), buffer_, memory_, import_.memory.offset), "bind a buffer");
}

std::vector<unsigned> read_words(testing::VulkanDevice& device, VkBuffer buffer, std::size_t count) {
  const testing::HostBuffer host(device, count * sizeof(unsigned));
  device.submit([&](VkCommandBuffer commands) {
    const VkBufferCopy all{.size = host.bytes().size()};
    testing::record_barrier(commands);
    vkCmdCopyBuffer(commands, buffer, host.native(), 1, &all);
    testing::record_barrier(commands);
  });
  device.wait_idle();
  std::vector<unsigned> words(count);
  std::memcpy(words.data(), host.bytes().data(), host.bytes().size());
  return words;
}

vk::Owned<VkSemaphore> make_timeline(VkDevice device, const void* next) {
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, next, VK_SEMAPHORE_TYPE_TIMELINE};
  return {device, vkCreateSemaphore, vkDestroySemaphore,
          VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type}, "create a timeline"};
}

Gate::Gate(const vk::ContextDesc& desc) : device_(desc.device), semaphore_(make_timeline(device_)) {
  const std::uint64_t opened = 1;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo value{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &opened};
  const VkSubmitInfo blocked{VK_STRUCTURE_TYPE_SUBMIT_INFO, &value, 1, &semaphore_.get(), &stage};
  vk::check(vkQueueSubmit(desc.queue, 1, &blocked, VK_NULL_HANDLE), "hold up the queue");
}

void Gate::open() const {
  const VkSemaphoreSignalInfo signal{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, semaphore_, 1};
  vk::check(vkSignalSemaphore(device_, &signal), "open a gate");
}

}  // namespace cugfx::test
