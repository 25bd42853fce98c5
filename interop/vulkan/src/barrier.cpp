#include "barrier.hpp"

namespace cugfx::vk {

namespace {

VkImageMemoryBarrier from_rest(const NativeImage& image) {
  return transition(image.image, image.layout, VK_IMAGE_LAYOUT_GENERAL);
}

VkImageMemoryBarrier to_rest(const NativeImage& image) {
  return transition(image.image, VK_IMAGE_LAYOUT_GENERAL, image.layout);
}

bool changes_layout(const Object& object) {
  return object.image().image != VK_NULL_HANDLE && object.image().layout != VK_IMAGE_LAYOUT_GENERAL;
}

}  // namespace

void Barrier::enter(const Object& object) {
  if (changes_layout(object)) add(from_rest(object.image()));
}

void Barrier::leave(const Object& object) {
  if (changes_layout(object)) add(to_rest(object.image()));
}

void Barrier::release(const Object& object, std::uint32_t family) {
  transfer(object, from_rest(object.image()), family, VK_QUEUE_FAMILY_EXTERNAL);
}

void Barrier::acquire(const Object& object, std::uint32_t family) {
  transfer(object, to_rest(object.image()), VK_QUEUE_FAMILY_EXTERNAL, family);
}

void Barrier::transfer(const Object& object, VkImageMemoryBarrier barrier, std::uint32_t from, std::uint32_t to) {
  barrier.srcQueueFamilyIndex = from;
  barrier.dstQueueFamilyIndex = to;
  if (barrier.image != VK_NULL_HANDLE) {
    add(barrier);
    return;
  }
  buffers_.push_back({.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                      .srcAccessMask = barrier.srcAccessMask,
                      .dstAccessMask = barrier.dstAccessMask,
                      .srcQueueFamilyIndex = from,
                      .dstQueueFamilyIndex = to,
                      .buffer = object.buffer(),
                      .size = VK_WHOLE_SIZE});
}

void Barrier::record(VkCommandBuffer commands, bool host_reads_next) {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = any_access | (host_reads_next ? VkFlags{VK_ACCESS_HOST_READ_BIT} : 0U)};
  const VkPipelineStageFlags later =
      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | (host_reads_next ? VkFlags{VK_PIPELINE_STAGE_HOST_BIT} : 0U);
  api_.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, later, 0, 1, &memory,
                          static_cast<std::uint32_t>(buffers_.size()), buffers_.data(),
                          static_cast<std::uint32_t>(images_.size()), images_.data());
  images_.clear();
  buffers_.clear();
}

}  // namespace cugfx::vk
