#include "image_pipeline.hpp"

#include <shaders/present.frag.spv.h>
#include <shaders/present.vert.spv.h>

namespace cugfx::demo {

namespace {

constexpr VkDescriptorType sampled_image = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

vk::Owned<VkShaderModule> make_shader(VkDevice device, std::span<const std::uint32_t> code) {
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
  return {device, vkCreateShaderModule, vkDestroyShaderModule, info, "create a shader"};
}

}  // namespace

vk::Owned<VkDescriptorPool> make_descriptor_pool(VkDevice device, std::uint32_t images) {
  const VkDescriptorPoolSize size{sampled_image, images};
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                        .maxSets = images,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &size};
  return {device, vkCreateDescriptorPool, vkDestroyDescriptorPool, info, "create a descriptor pool"};
}

ImagePipeline::ImagePipeline(VkDevice device, VkRenderPass pass) : device_(device) {
  make_descriptors();
  make_pipeline(pass);
}

void ImagePipeline::make_descriptors() {
  const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                    .magFilter = VK_FILTER_LINEAR,
                                    .minFilter = VK_FILTER_LINEAR,
                                    .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                    .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
  sampler_ = {device_, vkCreateSampler, vkDestroySampler, sampler, "create a sampler"};
  const VkDescriptorSetLayoutBinding binding{0, sampled_image, 1, VK_SHADER_STAGE_FRAGMENT_BIT, &sampler_.get()};
  const VkDescriptorSetLayoutCreateInfo layout{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
  set_layout_ = {device_, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, layout, "create a set layout"};
  pool_ = make_descriptor_pool(device_, testing::VulkanDevice::frames_in_flight);
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_, 1,
                                         &set_layout_.get()};
  for (VkDescriptorSet& set : sets_)
    vk::check(vkAllocateDescriptorSets(device_, &info, &set), "allocate a descriptor set");
}

void ImagePipeline::make_pipeline(VkRenderPass pass) {
  const VkPipelineLayoutCreateInfo layout{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout_.get()};
  layout_ = {device_, vkCreatePipelineLayout, vkDestroyPipelineLayout, layout, "create a pipeline layout"};

  const auto vertex = make_shader(device_, present_vert_spirv);
  const auto fragment = make_shader(device_, present_frag_spirv);
  constexpr auto stage_type = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  const std::array<VkPipelineShaderStageCreateInfo, 2> stages{
      {{stage_type, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex, "main"},
       {stage_type, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, "main"}}};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState replace{.colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = 1,
                                                  .pAttachments = &replace};
  const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = changing.size(),
                                                 .pDynamicStates = changing.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_,
                                          .renderPass = pass};
  VkPipeline pipeline{};
  vk::check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "create a pipeline");
  pipeline_ = {device_, pipeline, vkDestroyPipeline};
}

void ImagePipeline::draw(VkCommandBuffer commands, std::size_t slot, const vk::NativeImage& image,
                         Extent target) const {
  // Written each frame, because a resize gives the image a new view.
  const VkDescriptorImageInfo source{VK_NULL_HANDLE, image.view, image.layout};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets_.at(slot),
                                   .descriptorCount = 1,
                                   .descriptorType = sampled_image,
                                   .pImageInfo = &source};
  vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);

  const VkExtent3D size = vk::native_extent(target);
  const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
  const VkRect2D scissor{{}, {size.width, size.height}};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &write.dstSet, 0, nullptr);
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &scissor);
  vkCmdDraw(commands, 3, 1, 0, 0);
}

}  // namespace cugfx::demo
