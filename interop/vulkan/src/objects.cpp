#include "objects.hpp"

#include "barrier.hpp"
#include "fail.hpp"
#include "platform.hpp"

namespace cugfx::vk {

using detail::Description;
using detail::fail;

namespace {

constexpr VkImageUsageFlags image_usage_always =
    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

VkImageCreateInfo image_info(const Description& description, const Recipe& recipe) {
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = native_format(description.texel_format()),
                         .extent = native_extent(description.extent),
                         .mipLevels = 1,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = recipe.usage | image_usage_always};
  if (recipe.in_queue) {
    // Kernels see the texels through a view of another format, which supports storage where sRGB does not.
    info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    if (description.surface) info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  }
  return info;
}

VkBufferUsageFlags buffer_usage(const Recipe& recipe) {
  return recipe.usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
         (recipe.in_queue ? VkFlags{VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT} : 0U);
}

struct ImageSupport {
  bool usable;
  Extent largest;
};

ImageSupport image_support(const Api& api, const Description& description, const Recipe& recipe) {
  const VkImageCreateInfo image = image_info(description, recipe);
  const VkPhysicalDeviceExternalImageFormatInfo external{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, .handleType = memory_handle_type};
  const VkPhysicalDeviceImageFormatInfo2 query{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
                                               .pNext = recipe.exportable ? &external : nullptr,
                                               .format = image.format,
                                               .type = image.imageType,
                                               .tiling = image.tiling,
                                               .usage = image.usage,
                                               .flags = image.flags};
  VkExternalImageFormatProperties exported{.sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 properties{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                      .pNext = recipe.exportable ? &exported : nullptr};
  const VkResult result = api.GetPhysicalDeviceImageFormatProperties2(api.physical, &query, &properties);
  const bool can_export =
      (exported.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
  const VkExtent3D largest = properties.imageFormatProperties.maxExtent;
  return {result == VK_SUCCESS && (can_export || !recipe.exportable), {largest.width, largest.height}};
}

bool buffer_can_be_exported(const Api& api, const Recipe& recipe) {
  const VkPhysicalDeviceExternalBufferInfo query{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                 .usage = buffer_usage(recipe),
                                                 .handleType = memory_handle_type};
  VkExternalBufferProperties properties{.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  api.GetPhysicalDeviceExternalBufferProperties(api.physical, &query, &properties);
  return (properties.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

void validate_layout(const Recipe& recipe, std::string_view name) {
  switch (recipe.layout) {
    case VK_IMAGE_LAYOUT_GENERAL:
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
      return;
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
      if ((recipe.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0) return;
      fail(ErrorCode::invalid_argument, name, "its layout needs VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT");
    default:
      fail(ErrorCode::invalid_argument, name,
           "an image rests in the general, shader-read, colour-attachment or a transfer layout");
  }
}

}  // namespace

std::string export_obstacle(const Api& api, const Description& description, Recipe recipe) {
  if (description.format) {
    validate_layout(recipe, description.name);
    if (!image_support(api, description, {.usage = recipe.usage}).usable) {
      fail(ErrorCode::unsupported_format, description.name, "the device has no ", *description.format,
           " images with the usage 0x", std::hex, recipe.usage);
    }
  }
  if (!recipe.exportable) return {};
  const bool possible =
      description.format ? image_support(api, description, recipe).usable : buffer_can_be_exported(api, recipe);
  return possible ? "" : "the driver cannot export memory with this format and usage";
}

Object::Object(const Api& api, const Description& description, const Recipe& recipe)
    : api_(api), name_(description.name) {
  if (description.format) {
    make_image(description, recipe);
  } else {
    make_buffer(description.size_bytes(), recipe, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  }
}

Object::Object(const Api& api, std::size_t bytes, std::string_view name) : api_(api), name_(name) {
  make_buffer(bytes, {}, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
              VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
  check(api.MapMemory(api.device, memory_, 0, VK_WHOLE_SIZE, 0, &mapped_), "map staging memory", name_);
}

void Object::make_image(const Description& description, const Recipe& recipe) {
  description.require_sides(image_support(api_, description, recipe).largest, "the Vulkan device");
  const VkExternalMemoryImageCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                 .handleTypes = memory_handle_type};
  VkImageCreateInfo info = image_info(description, recipe);
  if (recipe.exportable) info.pNext = &external;
  usage_ = info.usage;
  image_ = {api_.device, api_.CreateImage, api_.DestroyImage, info, "create the image", name_};

  VkMemoryRequirements needs{};
  api_.GetImageMemoryRequirements(api_.device, image_, &needs);
  allocate(needs, recipe, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(api_.BindImageMemory(api_.device, image_, memory_, 0), "bind its memory", name_);
  view_ = make_view(info.format, recipe.usage | image_usage_always);
  native_ = {image_, view_, info.format, recipe.layout};
}

void Object::make_buffer(std::size_t bytes, const Recipe& recipe, VkMemoryPropertyFlags required,
                         VkMemoryPropertyFlags preferred) {
  require_allocatable(bytes);
  const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  .handleTypes = memory_handle_type};
  usage_ = buffer_usage(recipe);
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .pNext = recipe.exportable ? &external : nullptr,
                                .size = detail::whole_words(bytes),
                                .usage = usage_};
  buffer_ = {api_.device, api_.CreateBuffer, api_.DestroyBuffer, info, "create the buffer", name_};

  VkMemoryRequirements needs{};
  api_.GetBufferMemoryRequirements(api_.device, buffer_, &needs);
  allocate(needs, recipe, required, preferred);
  check(api_.BindBufferMemory(api_.device, buffer_, memory_, 0), "bind its memory", name_);
}

void Object::require_allocatable(VkDeviceSize bytes) const {
  if (bytes <= api_.max_allocation_size) return;
  fail(ErrorCode::too_large, name_, "it needs ", bytes, " bytes, and the Vulkan device allocates at most ",
       api_.max_allocation_size, " at once");
}

void Object::allocate(const VkMemoryRequirements& needs, const Recipe& recipe, VkMemoryPropertyFlags required,
                      VkMemoryPropertyFlags preferred) {
  require_allocatable(needs.size);
  const std::uint32_t type = memory_type(api_.memory_properties, needs.memoryTypeBits, required, preferred);
  const VkPhysicalDeviceMemoryProperties& memory = api_.memory_properties;
  if (needs.size > memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size) {
    fail(ErrorCode::out_of_memory, name_, "it needs ", needs.size, " bytes, more than the Vulkan device has");
  }
  const VkExportMemoryAllocateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                            .handleTypes = memory_handle_type};
  const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                .pNext = recipe.exportable ? &exported : nullptr,
                                                .image = image_,
                                                .buffer = buffer_};
  const bool addressable = buffer_ != VK_NULL_HANDLE && (usage_ & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .pNext = &dedicated,
                                        .flags = addressable ? VkFlags{VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT} : 0U};
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &flags,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = type};
  memory_ = {api_.device, api_.AllocateMemory, api_.FreeMemory, info, "allocate its memory", name_};
  memory_size_ = needs.size;
}

Owned<VkImageView> Object::make_view(VkFormat format, VkImageUsageFlags usage) const {
  const VkImageViewUsageCreateInfo narrowed{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, .usage = usage};
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .pNext = &narrowed,
                                   .image = image_,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = color_range};
  return {api_.device, api_.CreateImageView, api_.DestroyImageView, info, "create a view", name_};
}

void Object::record_clear(VkCommandBuffer commands) const {
  Barrier barrier(api_);
  if (buffer_ != VK_NULL_HANDLE) {
    api_.CmdFillBuffer(commands, buffer_, 0, VK_WHOLE_SIZE, 0);
  } else {
    barrier.add(transition(image_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL));
    barrier.record(commands);
    const VkClearColorValue zero{};
    api_.CmdClearColorImage(commands, image_, VK_IMAGE_LAYOUT_GENERAL, &zero, 1, &color_range);
    barrier.leave(*this);
  }
  barrier.record(commands);
}

}  // namespace cugfx::vk
