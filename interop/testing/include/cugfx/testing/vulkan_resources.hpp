#pragma once

// Ordinary Vulkan objects, for the graphics side of a test.

#include <cugfx/testing/vulkan_device.hpp>

namespace cugfx::testing {

/// A mapped, coherent buffer for transfers.
class HostBuffer {
 public:
  HostBuffer(const VulkanDevice& device, std::size_t size);

  [[nodiscard]] VkBuffer native() const { return buffer_; }
  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  vk::Owned<VkDeviceMemory> memory_;
  vk::Owned<VkBuffer> buffer_;
  std::span<std::byte> bytes_;
};

/// An image for attachments and transfers, which starts in the general layout.
class PlainImage {
 public:
  PlainImage(VulkanDevice& device, Extent extent, VkFormat format);

  [[nodiscard]] vk::NativeImage native() const { return {image_, view_, format_, VK_IMAGE_LAYOUT_GENERAL}; }

 private:
  VkFormat format_;
  vk::Owned<VkDeviceMemory> memory_;
  vk::Owned<VkImage> image_;
  vk::Owned<VkImageView> view_;
};

/// As `PlainImage` is made.
VkImageCreateInfo image_info(Extent extent, VkFormat format);
/// Puts a new image in the general layout, and waits.
void make_general(VulkanDevice& device, VkImage image, VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT);

vk::Owned<VkImageView> make_view(const VulkanDevice& device, VkImage image, VkFormat format);
/// One colour attachment, ordered with all commands before and after.
vk::Owned<VkRenderPass> make_render_pass(const VulkanDevice& device, VkFormat format, VkAttachmentLoadOp load,
                                         VkImageLayout initial_layout, VkImageLayout final_layout);
vk::Owned<VkFramebuffer> make_framebuffer(const VulkanDevice& device, VkRenderPass pass, VkImageView view,
                                          Extent extent);
void begin_render_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, Extent extent);

/// Orders all earlier commands with all later ones and with the host, and optionally changes a layout.
void record_barrier(VkCommandBuffer commands, std::optional<VkImageMemoryBarrier> image = {});

/// Records a copy of a box of the image, tightly packed, and leaves the image in the layout it was in.
void record_read(VkCommandBuffer commands, const vk::NativeImage& image, const Box& box, const HostBuffer& destination,
                 std::size_t offset = 0);

/// The whole of a 2D colour image, through Vulkan, after the work submitted so far.
std::vector<std::byte> read_back(VulkanDevice& device, const vk::NativeImage& image, Extent extent,
                                 std::size_t texel_size);

/// One level's tightly packed rows and slices. The image is in the layout that it rests in.
std::vector<std::byte> read_back(VulkanDevice& device, const vk::Image& image, int level = 0);
void upload(VulkanDevice& device, const vk::Image& image, std::span<const std::byte> texels, int level = 0);

}  // namespace cugfx::testing
