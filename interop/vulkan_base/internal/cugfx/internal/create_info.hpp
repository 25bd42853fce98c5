#pragma once

// Between cugfx's descriptions and Vulkan's.

#include <cugfx/internal/description.hpp>
#include <cugfx/internal/vulkan_api.hpp>

namespace cugfx::vk {

/// How an image or buffer is to be made, whatever its size.
struct Recipe {
  /// Image or buffer usage, as the application asked for it.
  VkFlags usage = 0;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  bool exportable = false;
  /// Kernels in the Vulkan queue can reach it.
  bool in_queue = false;
};

inline constexpr VkFlags image_usage_always =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

/// These point at constants alone.
VkImageCreateInfo image_info(const detail::Description& description, const Recipe& recipe);
VkBufferCreateInfo buffer_info(std::size_t bytes, const Recipe& recipe);

/// Throws for an image that cugfx cannot share at all.
ImageDesc describe(const VkImageCreateInfo& info, std::string name);

/// The structure of this type in a `pNext` chain, or null.
template <class Structure>
const Structure* find_in_chain(const void* next, VkStructureType type) {
  const auto* item = static_cast<const VkBaseInStructure*>(next);
  while (item != nullptr && item->sType != type) item = item->pNext;
  return reinterpret_cast<const Structure*>(item);
}

/// Those of the `wanted` usages that the device has for such an image.
VkImageUsageFlags supported_usage(const Api& api, const detail::Description& description, VkImageUsageFlags wanted);
void require_within_limits(const Api& api, const detail::Description& description, const Recipe& recipe);
/// Throws if Vulkan cannot make such an object at all. Otherwise says why it cannot be exported, if so.
std::string export_obstacle(const Api& api, const detail::Description& description, Recipe recipe);

}  // namespace cugfx::vk
