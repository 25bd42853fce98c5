#include <algorithm>

#include <cugfx/testing/vulkan_resources.hpp>

#include "level_size.hpp"
#include "vulkan_functions.hpp"

namespace cugfx::testing {

using vk::check;

namespace {

/// Leaves the image in the layout that it was in.
void record_copy(VkCommandBuffer commands, const vk::NativeImage& image, const VkBufferImageCopy& region,
                 VkBuffer buffer, bool to_image) {
  const VkImageLayout layout = to_image ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  record_barrier(commands, vk::transition(image.image, image.layout, layout, image.aspects));
  if (to_image) {
    vkCmdCopyBufferToImage(commands, buffer, image.image, layout, 1, &region);
  } else {
    vkCmdCopyImageToBuffer(commands, image.image, layout, buffer, 1, &region);
  }
  record_barrier(commands, vk::transition(image.image, layout, image.layout, image.aspects));
}

void copy_level(VulkanDevice& device, const Image& image, const HostBuffer& buffer, bool to_image) {
  const LevelSize size(image);
  const vk::NativeImage native = vk::native_image(image);
  const VkBufferImageCopy region{
      .imageSubresource = {native.aspects & ~VkFlags{VK_IMAGE_ASPECT_STENCIL_BIT},
                           static_cast<std::uint32_t>(size.level), 0,
                           size.shape.kind == ArrayKind::volume ? 1 : static_cast<std::uint32_t>(size.shape.depth)},
      .imageExtent = vk::native_extent(image.extent())};
  device.submit([&](VkCommandBuffer commands) { record_copy(commands, native, region, buffer.native(), to_image); });
  device.wait_idle();
}

}  // namespace

HostBuffer::HostBuffer(const VulkanDevice& device, std::size_t size) {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  buffer_ = {device.native(), vkCreateBuffer, vkDestroyBuffer, info, "create a host buffer"};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device.native(), buffer_, &needs);
  memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device.native(), buffer_, memory_, 0), "bind a host buffer");
  void* mapped = nullptr;
  check(vkMapMemory(device.native(), memory_, 0, size, 0, &mapped), "map a host buffer");
  bytes_ = {static_cast<std::byte*>(mapped), size};
}

VkImageCreateInfo image_info(Extent extent, VkFormat format) {
  return {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = vk::native_extent(extent),
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
}

void make_general(VulkanDevice& device, VkImage image, VkImageAspectFlags aspects) {
  device.submit([&](VkCommandBuffer commands) {
    record_barrier(commands, vk::transition(image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL, aspects));
  });
  device.wait_idle();
}

PlainImage::PlainImage(VulkanDevice& device, Extent extent, VkFormat format) : format_(format) {
  image_ = {device.native(), vkCreateImage, vkDestroyImage, image_info(extent, format), "create an image"};
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device.native(), image_, &needs);
  memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(device.native(), image_, memory_, 0), "bind an image");
  view_ = make_view(device, image_, format);
  make_general(device, image_);
}

vk::Owned<VkImageView> make_view(const VulkanDevice& device, VkImage image, VkFormat format) {
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = vk::whole_range()};
  return {device.native(), vkCreateImageView, vkDestroyImageView, info, "create an image view"};
}

vk::Owned<VkRenderPass> make_render_pass(const VulkanDevice& device, VkFormat format, VkAttachmentLoadOp load,
                                         VkImageLayout initial_layout, VkImageLayout final_layout, VkFormat depth) {
  const VkAttachmentDescription attachment{.format = format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = load,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                           .initialLayout = initial_layout,
                                           .finalLayout = final_layout};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkAttachmentReference tested{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
  std::array attachments{attachment, attachment};
  attachments[1].format = depth;
  attachments[1].loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  const bool has_depth = depth != VK_FORMAT_UNDEFINED;
  const VkSubpassDescription subpass{
      .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = has_depth ? &tested : nullptr};
  constexpr VkPipelineStageFlags outside = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  constexpr VkPipelineStageFlags inside = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
  const std::array<VkSubpassDependency, 2> dependencies{
      {{VK_SUBPASS_EXTERNAL, 0, outside, inside, VK_ACCESS_MEMORY_WRITE_BIT, vk::any_access},
       {0, VK_SUBPASS_EXTERNAL, inside, outside, VK_ACCESS_MEMORY_WRITE_BIT, vk::any_access}}};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = has_depth ? 2U : 1U,
                                    .pAttachments = attachments.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = dependencies.size(),
                                    .pDependencies = dependencies.data()};
  return {device.native(), vkCreateRenderPass, vkDestroyRenderPass, info, "create a render pass"};
}

vk::Owned<VkFramebuffer> make_framebuffer(const VulkanDevice& device, VkRenderPass pass, VkImageView view,
                                          Extent extent, VkImageView depth) {
  const std::array views{view, depth};
  const VkExtent3D size = vk::native_extent(extent);
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = pass,
                                     .attachmentCount = depth != VK_NULL_HANDLE ? 2U : 1U,
                                     .pAttachments = views.data(),
                                     .width = size.width,
                                     .height = size.height,
                                     .layers = 1};
  return {device.native(), vkCreateFramebuffer, vkDestroyFramebuffer, info, "create a framebuffer"};
}

void begin_render_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, Extent extent,
                       float4 clear) {
  const std::array<VkClearValue, 2> values{
      {{.color = {{clear.x, clear.y, clear.z, clear.w}}}, {.depthStencil = {1, 0}}}};
  const VkExtent3D size = vk::native_extent(extent);
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass,
                                   .framebuffer = framebuffer,
                                   .renderArea = {{}, {size.width, size.height}},
                                   .clearValueCount = values.size(),
                                   .pClearValues = values.data()};
  vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

void record_barrier(VkCommandBuffer commands, std::optional<VkImageMemoryBarrier> image) {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = vk::any_access | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, nullptr,
                       image ? 1 : 0, image ? &*image : nullptr);
}

void record_read(VkCommandBuffer commands, const vk::NativeImage& image, const Box& box, const HostBuffer& destination,
                 std::size_t offset) {
  const VkBufferImageCopy region{
      .bufferOffset = offset,
      .imageSubresource = vk::color_layer,
      .imageOffset = {static_cast<std::int32_t>(box.offset.x), static_cast<std::int32_t>(box.offset.y), 0},
      .imageExtent = vk::native_extent(box.extent)};
  record_copy(commands, image, region, destination.native(), false);
}

Pixels read_back(VulkanDevice& device, const vk::NativeImage& image, Extent extent, Format format) {
  const HostBuffer texels(device, extent.count() * texel_size(format));
  device.submit([&](VkCommandBuffer commands) { record_read(commands, image, {{}, extent}, texels); });
  device.wait_idle();
  return {extent, format, {texels.bytes().begin(), texels.bytes().end()}};
}

Pixels read_back(VulkanDevice& device, const Image& image) {
  Pixels pixels = LevelSize(image).make_pixels();
  const HostBuffer texels(device, pixels.bytes.size());
  copy_level(device, image, texels, false);
  std::ranges::copy(texels.bytes(), pixels.bytes.begin());
  return pixels;
}

void upload(VulkanDevice& device, const Image& image, std::span<const std::byte> texels) {
  LevelSize(image).require(texels, image);
  const HostBuffer staged(device, texels.size());
  std::ranges::copy(texels, staged.bytes().begin());
  copy_level(device, image, staged, true);
}

}  // namespace cugfx::testing
