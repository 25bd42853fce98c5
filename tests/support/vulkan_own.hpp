#pragma once

// Vulkan memory, images and buffers as an application makes them for itself.

#include <cugfx/testing/vulkan_resources.hpp>

namespace cugfx::test {

enum class Placing : std::uint8_t { ordinary, dedicated, at_offset };

/// An image with transfer and sampled usage. Its chain is empty.
VkImageCreateInfo create_info(const ImageDesc& desc);
bool device_supports(const testing::VulkanDevice& device, const VkImageCreateInfo& info);

/// Allocates exportable device memory.
vk::Owned<VkDeviceMemory> allocate_exportable(const testing::VulkanDevice& device, const VkMemoryRequirements& needs,
                                              const VkMemoryDedicatedAllocateInfo* dedicated = nullptr);

/// The caller closes the descriptor.
ExternalMemory export_memory(const testing::VulkanDevice& device, const vk::MemoryPlace& place);

/// An image in the general layout.
class OwnImage {
 public:
  OwnImage(testing::VulkanDevice& device, const VkImageCreateInfo& info, Placing placing,
           VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT);

  [[nodiscard]] const vk::ImageImport& to_import() const { return import_; }

 private:
  vk::Owned<VkDeviceMemory> memory_;
  vk::Owned<VkImage> image_;
  vk::ImageImport import_;
};

class OwnBuffer {
 public:
  OwnBuffer(const testing::VulkanDevice& device, VkDeviceSize bytes, Placing placing,
            VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);

  [[nodiscard]] const vk::BufferImport& to_import() const { return import_; }

 private:
  vk::Owned<VkDeviceMemory> memory_;
  vk::Owned<VkBuffer> buffer_;
  vk::BufferImport import_;
};

/// Through Vulkan, with a wait.
std::vector<unsigned> read_words(testing::VulkanDevice& device, VkBuffer buffer, std::size_t count);

vk::Owned<VkSemaphore> make_timeline(VkDevice device, const void* next = nullptr);

/// Holds up a queue until it is opened.
class Gate {
 public:
  explicit Gate(const vk::ContextDesc& desc);
  void open() const;

 private:
  VkDevice device_;
  vk::Owned<VkSemaphore> semaphore_;
};

}  // namespace cugfx::test
