#pragma once

#include <cugfx/testing/vulkan_resources.hpp>

#include "renderer.hpp"

namespace cugfx::demo {

/// The demo's Vulkan pipelines. `slot` is that of the submit being recorded.
class Pipelines {
 public:
  Pipelines(const testing::VulkanDevice& device, VkRenderPass present_pass);

  /// Within a render pass, stretches an image over the framebuffer.
  void present(VkCommandBuffer commands, std::size_t slot, const vk::NativeImage& image, const Uniforms& uniforms,
               Extent target) const;
  /// A render pass of its own.
  void draw(VkCommandBuffer commands, std::size_t slot, const Drawing& drawing);

 private:
  enum class Kind : std::uint8_t { present, glow, solid };

  void make_layout();
  [[nodiscard]] vk::Owned<VkPipeline> make_pipeline(Kind kind, VkRenderPass pass) const;
  void bind(VkCommandBuffer commands, VkPipeline pipeline, const Uniforms& uniforms, Extent target) const;

  const testing::VulkanDevice& graphics_;
  VkDevice device_;
  vk::Owned<VkSampler> sampler_;
  vk::Owned<VkDescriptorSetLayout> set_layout_;
  vk::Owned<VkDescriptorPool> pool_;
  std::array<VkDescriptorSet, testing::VulkanDevice::frames_in_flight> sets_{};
  vk::Owned<VkPipelineLayout> layout_;
  vk::Owned<VkRenderPass> glow_pass_;
  vk::Owned<VkRenderPass> solid_pass_;
  std::array<vk::Owned<VkFramebuffer>, testing::VulkanDevice::frames_in_flight> framebuffers_;
  vk::Owned<VkPipeline> present_;
  vk::Owned<VkPipeline> glow_;
  vk::Owned<VkPipeline> solid_;
};

/// For this many combined image samplers.
vk::Owned<VkDescriptorPool> make_descriptor_pool(VkDevice device, std::uint32_t images);

}  // namespace cugfx::demo
