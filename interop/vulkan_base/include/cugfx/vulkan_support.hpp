#pragma once

// Small pieces that cugfx uses for its own Vulkan calls, and that programs built on it may use for theirs.

#include <vulkan/vulkan_core.h>

#include <string_view>
#include <utility>
#include <vector>

#include <cugfx/shape.hpp>

namespace cugfx::vk {

VkFormat native_format(Format format);
VkExtent3D native_extent(Extent extent);
/// Colour, or depth and perhaps stencil.
VkImageAspectFlags native_aspects(Format format);

struct NativeImage {
  VkImage image{};
  /// Of all levels and layers of an image that cugfx made, for sampling and, with one level, as an attachment.
  /// It shows layered cubes as a 2D array, and no stencil.
  VkImageView view{};
  VkFormat format{};
  VkImageLayout layout{};
  VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;
};

/// What an application chains to its `VkImageCreateInfo`, `VkBufferCreateInfo` and `VkMemoryAllocateInfo` to make
/// them exportable.
const VkExternalMemoryImageCreateInfo* exportable_image();
const VkExternalMemoryBufferCreateInfo* exportable_buffer();
const VkExportMemoryAllocateInfo* exportable_memory();

/// Throws `cugfx::Error` on a negative result.
void check(VkResult result, std::string_view action, std::string_view object = {});

/// Owns one child of a device.
template <class Native>
class Owned {
 public:
  using Destroy = void (*)(VkDevice, Native, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Native native, Destroy destroy) : device_(device), native_(native), destroy_(destroy) {}

  /// Calls a `vkCreate` or `vkAllocateMemory` function.
  template <class Info>
  Owned(VkDevice device, VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Native*),
        Destroy destroy, const Info& info, std::string_view action, std::string_view object = {})
      : device_(device), destroy_(destroy) {
    check(create(device, &info, nullptr, &native_), action, object);
  }

  Owned(Owned&& other) noexcept : Owned(other.device_, std::exchange(other.native_, {}), other.destroy_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(native_, other.native_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (native_) destroy_(device_, native_, nullptr);
  }

  [[nodiscard]] const Native& get() const { return native_; }
  operator Native() const { return native_; }

 private:
  VkDevice device_{};
  Native native_{};
  Destroy destroy_{};
};

/// Calls a function that lists things, first for the count and then for the items.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

/// The first memory type among `allowed` that has the `required` and `preferred` properties, or else the
/// first with those required.
std::uint32_t memory_type(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                          VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred = 0);

constexpr VkImageSubresourceRange whole_range(VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT) {
  return {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

inline constexpr VkImageSubresourceLayers color_layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
inline constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

/// A change of layout that orders every earlier write with every later access.
constexpr VkImageMemoryBarrier transition(VkImage image, VkImageLayout from, VkImageLayout to,
                                          VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .pNext = nullptr,
          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
          .dstAccessMask = any_access,
          .oldLayout = from,
          .newLayout = to,
          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .image = image,
          .subresourceRange = whole_range(aspects)};
}

}  // namespace cugfx::vk
