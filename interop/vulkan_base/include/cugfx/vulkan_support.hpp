#pragma once

// Small helpers that cugfx uses for its own Vulkan calls. Programs that are built on cugfx may use them too.

#include <vulkan/vulkan_core.h>

#include <string_view>
#include <utility>
#include <vector>

#include <cugfx/shape.hpp>

namespace cugfx::vk {

VkFormat native_format(Format format);
VkExtent3D native_extent(Extent extent);
/// Returns a format's aspects, which are colour, depth, or depth and stencil.
VkImageAspectFlags native_aspects(Format format);

/// The Vulkan handles of an image, with its format and the layout that it rests in. It owns nothing.
struct NativeImage {
  VkImage image{};
  /// For an image that cugfx made, this is a view of all its levels and layers. It can be sampled and, if the image has
  /// one level, used as an attachment. It shows layered cubes as a 2D array, and leaves out stencil.
  VkImageView view{};
  VkFormat format{};
  VkImageLayout layout{};
  VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;
};

/// Chain these to the `pNext` of your `VkImageCreateInfo`, `VkBufferCreateInfo` and `VkMemoryAllocateInfo`, so that the
/// object's memory can be exported to CUDA. The structures belong to cugfx, and last until the process ends.
const VkExternalMemoryImageCreateInfo* exportable_image();
const VkExternalMemoryBufferCreateInfo* exportable_buffer();
const VkExportMemoryAllocateInfo* exportable_memory();

/// Throws an `Error` if `result` is negative. Its code is `out_of_memory` if memory ran out, and otherwise `vulkan`.
void check(VkResult result, std::string_view action, std::string_view object = {});

/// Owns one object that was made from a `VkDevice`, and destroys it without waiting for the GPU. The device must
/// outlive it. It converts to the Vulkan handle, and can be moved but not copied.
template <class Native>
class Owned {
 public:
  using Destroy = void (*)(VkDevice, Native, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Native native, Destroy destroy) : device_(device), native_(native), destroy_(destroy) {}

  /// Makes the object by calling `create`, which is a `vkCreate...` function or `vkAllocateMemory`. Throws if that
  /// fails.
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

/// Calls a Vulkan function that lists things, first for the count and then for the items, and returns the items.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

/// Returns the first memory type in the mask `allowed` that has both the `required` and the `preferred` properties, or
/// else the first that has the required ones. Throws `vulkan` if there is none.
std::uint32_t memory_type(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                          VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred = 0);

constexpr VkImageSubresourceRange whole_range(VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT) {
  return {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

inline constexpr VkImageSubresourceLayers color_layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
inline constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

/// Returns a barrier that changes the layout of a whole image, and orders every earlier write before every later
/// access.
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
