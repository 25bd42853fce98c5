#pragma once

// Ordinary Vulkan objects and commands for the graphics side of a test. Each object must be destroyed before its
// device.

#include <cugfx/testing/pixels.hpp>
#include <cugfx/testing/vulkan_device.hpp>

namespace cugfx::testing {

/// Owns a buffer for transfers, in coherent memory that stays mapped on the host.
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

/// Owns an image for attachments and transfers, with its memory and a view. The image starts in the general layout.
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

/// Returns the create info with which `PlainImage` makes its image.
VkImageCreateInfo image_info(Extent extent, VkFormat format);
/// Puts a new image in the general layout, and waits until that is done.
void make_general(VulkanDevice& device, VkImage image, VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT);

vk::Owned<VkImageView> make_view(const VulkanDevice& device, VkImage image, VkFormat format);
/// Makes a render pass with one colour attachment and, if `depth` is given, a depth attachment. The depth attachment is
/// cleared, and ends in `final_layout` too. The pass is ordered with all commands before and after it.
vk::Owned<VkRenderPass> make_render_pass(const VulkanDevice& device, VkFormat format, VkAttachmentLoadOp load,
                                         VkImageLayout initial_layout, VkImageLayout final_layout,
                                         VkFormat depth = VK_FORMAT_UNDEFINED);
vk::Owned<VkFramebuffer> make_framebuffer(const VulkanDevice& device, VkRenderPass pass, VkImageView view,
                                          Extent extent, VkImageView depth = VK_NULL_HANDLE);
/// Begins a render pass. A colour attachment that is cleared gets the colour `clear`, and a depth attachment gets 1.
void begin_render_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, Extent extent,
                       float4 clear = {});

/// Records a barrier that orders all earlier commands before all later ones and before the host. If `image` is given,
/// it changes that image's layout too.
void record_barrier(VkCommandBuffer commands, std::optional<VkImageMemoryBarrier> image = {});

/// Records a copy of a box of the image into `destination`, as tightly packed rows. The image keeps its layout.
void record_read(VkCommandBuffer commands, const vk::NativeImage& image, const Box& box, const HostBuffer& destination,
                 std::size_t offset = 0);

/// Reads a 2D colour image of the application's own, and waits for the result.
Pixels read_back(VulkanDevice& device, const vk::NativeImage& image, Extent extent, Format format);
/// These read and write a shared image, or one level of it, and wait. The image must be in the layout that it rests in.
Pixels read_back(VulkanDevice& device, const Image& image);
void upload(VulkanDevice& device, const Image& image, std::span<const std::byte> texels);

}  // namespace cugfx::testing
