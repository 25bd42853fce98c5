#pragma once

// Ordinary Vulkan objects, for the graphics side of a test.

#include <cugfx/testing/pixels.hpp>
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
/// One colour attachment and perhaps one of depth, which is cleared and ends in the final layout too. It is ordered
/// with all commands before and after.
vk::Owned<VkRenderPass> make_render_pass(const VulkanDevice& device, VkFormat format, VkAttachmentLoadOp load,
                                         VkImageLayout initial_layout, VkImageLayout final_layout,
                                         VkFormat depth = VK_FORMAT_UNDEFINED);
vk::Owned<VkFramebuffer> make_framebuffer(const VulkanDevice& device, VkRenderPass pass, VkImageView view,
                                          Extent extent, VkImageView depth = VK_NULL_HANDLE);
/// What is cleared gets the colour, or a depth of 1.
void begin_render_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, Extent extent,
                       float4 clear = {});

/// Orders all earlier commands with all later ones and with the host, and optionally changes a layout.
void record_barrier(VkCommandBuffer commands, std::optional<VkImageMemoryBarrier> image = {});

/// Records a copy of a box of the image, tightly packed, and leaves the image in the layout it was in.
void record_read(VkCommandBuffer commands, const vk::NativeImage& image, const Box& box, const HostBuffer& destination,
                 std::size_t offset = 0);

/// These wait. The first reads a 2D colour image of the application's own.
Pixels read_back(VulkanDevice& device, const vk::NativeImage& image, Extent extent, Format format);
/// A shared image, or one level of it, in the layout that it rests in.
Pixels read_back(VulkanDevice& device, const Image& image);
void upload(VulkanDevice& device, const Image& image, std::span<const std::byte> texels);

}  // namespace cugfx::testing
