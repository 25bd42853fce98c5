// Vulkan-Hpp would use std::format, whose inline functions differ between GCC versions. A program whose .cu files use
// it with an older host compiler would then link a mixture of the two.
#include <format>
#include <version>
#undef __cpp_lib_format
#include <vulkan/vulkan.hpp>

#include <locale>

#include <cugfx/internal/fail.hpp>
#include <cugfx/vulkan_support.hpp>

namespace cugfx::vk {

namespace {

/// Vulkan-Hpp knows every result, but writes ErrorDeviceLost where users search for VK_ERROR_DEVICE_LOST.
std::string name_of(VkResult result) {
  std::string name = "VK";
  char last = 0;
  for (const char letter : cugfx_hpp::to_string(static_cast<cugfx_hpp::Result>(result))) {
    const std::locale& plain = std::locale::classic();
    if (std::isupper(letter, plain) && !std::isupper(last, plain)) name += '_';
    name += std::toupper(letter, plain);
    last = letter;
  }
  return name;
}

}  // namespace

void check(VkResult result, std::string_view action, std::string_view object) {
  if (result >= VK_SUCCESS) return;
  const bool memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  detail::fail(memory ? ErrorCode::out_of_memory : ErrorCode::vulkan, object, "cannot ", action, ": ", name_of(result));
}

std::uint32_t memory_type(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                          VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) {
  for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if (((allowed >> type) & 1U) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
    }
  }
  detail::fail(ErrorCode::vulkan, {}, "the device has no memory type with the properties ", required);
}

VkFormat native_format(Format format) {
  switch (format) {
#define CUGFX_ROW(name, channels, encoding, packing, vulkan, ...) \
  case Format::name:                                              \
    return vulkan;
    CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
  }
  return VK_FORMAT_UNDEFINED;
}

VkImageAspectFlags native_aspects(Format format) {
  const FormatInfo info = format_info(format);
  if (info.has_stencil()) return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  return info.has_depth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkExtent3D native_extent(Extent extent) {
  return {static_cast<std::uint32_t>(extent.width), static_cast<std::uint32_t>(extent.height),
          static_cast<std::uint32_t>(extent.depth)};
}

}  // namespace cugfx::vk
