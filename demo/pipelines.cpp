#include "pipelines.hpp"

#include <shaders/geometry.vert.spv.h>
#include <shaders/glow.frag.spv.h>
#include <shaders/present.frag.spv.h>
#include <shaders/present.vert.spv.h>
#include <shaders/solid.frag.spv.h>

namespace cugfx::demo {

namespace {

constexpr VkDescriptorType sampled_image = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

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

Pipelines::Pipelines(const testing::VulkanDevice& device, VkRenderPass present_pass)
    : graphics_(device), device_(device.native()) {
  const auto make_pass = [&](VkFormat depth) {
    return make_render_pass(device, vk::native_format(Drawing::color_format), VK_ATTACHMENT_LOAD_OP_CLEAR,
                            VK_IMAGE_LAYOUT_UNDEFINED, vk::ImageUse{}.layout, depth);
  };
  make_layout();
  glow_pass_ = make_pass(VK_FORMAT_UNDEFINED);
  solid_pass_ = make_pass(vk::native_format(Drawing::depth_format));
  present_ = make_pipeline(Kind::present, present_pass);
  glow_ = make_pipeline(Kind::glow, glow_pass_);
  solid_ = make_pipeline(Kind::solid, solid_pass_);
}

void Pipelines::make_layout() {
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

  const VkPushConstantRange uniforms{both_stages, 0, sizeof(Uniforms)};
  const VkPipelineLayoutCreateInfo pipeline_layout{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_.get(), 1, &uniforms};
  layout_ = {device_, vkCreatePipelineLayout, vkDestroyPipelineLayout, pipeline_layout, "create a pipeline layout"};
}

vk::Owned<VkPipeline> Pipelines::make_pipeline(Kind kind, VkRenderPass pass) const {
  using Code = std::span<const std::uint32_t>;
  const bool geometry = kind != Kind::present;
  const auto vertex = make_shader(device_, geometry ? Code(geometry_vert_spirv) : Code(present_vert_spirv));
  const auto fragment = make_shader(
      device_,
      std::array<Code, 3>{present_frag_spirv, glow_frag_spirv, solid_frag_spirv}.at(static_cast<std::size_t>(kind)));
  constexpr auto stage_type = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  const std::array<VkPipelineShaderStageCreateInfo, 2> stages{
      {{stage_type, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex, "main"},
       {stage_type, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, "main"}}};
  const VkVertexInputBindingDescription binding{0, sizeof(Vertex)};
  const std::array<VkVertexInputAttributeDescription, 2> attributes{
      {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}, {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(Vertex, color)}}};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   nullptr,
                                                   0,
                                                   geometry ? 1U : 0U,
                                                   &binding,
                                                   geometry ? 2U : 0U,
                                                   attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = kind == Kind::glow ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = VK_TRUE,
                                                    .depthWriteEnable = VK_TRUE,
                                                    .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendAttachmentState adding{.blendEnable = kind == Kind::glow ? VK_TRUE : VK_FALSE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &adding};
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
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_,
                                          .renderPass = pass};
  VkPipeline pipeline{};
  vk::check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "create a pipeline");
  return {device_, pipeline, vkDestroyPipeline};
}

void Pipelines::bind(VkCommandBuffer commands, VkPipeline pipeline, const Uniforms& uniforms, Extent target) const {
  const VkExtent3D size = vk::native_extent(target);
  const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
  const VkRect2D scissor{{}, {size.width, size.height}};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdPushConstants(commands, layout_, both_stages, 0, sizeof uniforms, &uniforms);
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &scissor);
}

void Pipelines::draw(VkCommandBuffer commands, std::size_t slot, const Drawing& drawing) {
  const bool solid = drawing.depth != nullptr;
  VkRenderPass pass = solid ? solid_pass_ : glow_pass_;
  const Extent extent = drawing.color.extent();
  framebuffers_.at(slot) = make_framebuffer(graphics_, pass, vk::native_image(drawing.color).view, extent,
                                            solid ? vk::native_image(*drawing.depth).view : VK_NULL_HANDLE);
  testing::begin_render_pass(commands, pass, framebuffers_.at(slot), extent, drawing.background);
  bind(commands, solid ? solid_ : glow_, drawing.uniforms, extent);
  VkBuffer vertices = vk::native_buffer(drawing.vertices);
  const VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &offset);
  vkCmdDraw(commands, static_cast<std::uint32_t>(drawing.vertices.size()), 1, 0, 0);
  vkCmdEndRenderPass(commands);
}

void Pipelines::present(VkCommandBuffer commands, std::size_t slot, const vk::NativeImage& image,
                        const Uniforms& uniforms, Extent target) const {
  // Written each frame, because a resize gives the image a new view.
  const VkDescriptorImageInfo source{VK_NULL_HANDLE, image.view, image.layout};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = sets_.at(slot),
                                   .descriptorCount = 1,
                                   .descriptorType = sampled_image,
                                   .pImageInfo = &source};
  vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  bind(commands, present_, uniforms, target);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &write.dstSet, 0, nullptr);
  vkCmdDraw(commands, 3, 1, 0, 0);
}

}  // namespace cugfx::demo
