#pragma once

#include <cugfx/testing/vulkan_device.hpp>

namespace cugfx::demo {

/// The Vulkan pipeline that stretches an image over a framebuffer.
class ImagePipeline {
 public:
  ImagePipeline(VkDevice device, VkRenderPass pass);

  /// `slot` is that of the frame in flight.
  void draw(VkCommandBuffer commands, std::size_t slot, const vk::NativeImage& image, Extent target) const;

 private:
  void make_descriptors();
  void make_pipeline(VkRenderPass pass);

  VkDevice device_;
  vk::Owned<VkSampler> sampler_;
  vk::Owned<VkDescriptorSetLayout> set_layout_;
  vk::Owned<VkDescriptorPool> pool_;
  std::array<VkDescriptorSet, testing::VulkanDevice::frames_in_flight> sets_{};
  vk::Owned<VkPipelineLayout> layout_;
  vk::Owned<VkPipeline> pipeline_;
};

/// For this many combined image samplers.
vk::Owned<VkDescriptorPool> make_descriptor_pool(VkDevice device, std::uint32_t images);

}  // namespace cugfx::demo
