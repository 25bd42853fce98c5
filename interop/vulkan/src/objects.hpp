#pragma once

#include "api.hpp"
#include "route.hpp"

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

/// Throws if Vulkan cannot make such an object at all. Otherwise says why it cannot be exported, if so.
std::string export_obstacle(const Api& api, const detail::Description& description, Recipe recipe);

/// An image or a buffer, in a dedicated allocation.
class Object final : public detail::GraphicsObject {
 public:
  Object(const Api& api, const detail::Description& description, const Recipe& recipe);
  /// A mapped buffer for the staged route.
  Object(const Api& api, std::size_t bytes, std::string_view name);

  /// Zeroes a new object, and leaves an image in its resting layout.
  void record_clear(VkCommandBuffer commands) const;
  [[nodiscard]] Owned<VkImageView> make_view(VkFormat format, VkImageUsageFlags usage) const;

  [[nodiscard]] const NativeImage& image() const { return native_; }
  [[nodiscard]] VkBuffer buffer() const { return buffer_; }
  [[nodiscard]] VkFlags usage() const { return usage_; }
  [[nodiscard]] VkDeviceMemory memory() const { return memory_; }
  [[nodiscard]] VkDeviceSize memory_size() const { return memory_size_; }
  [[nodiscard]] std::byte* mapped() const { return static_cast<std::byte*>(mapped_); }

 private:
  void make_image(const detail::Description& description, const Recipe& recipe);
  void make_buffer(std::size_t bytes, const Recipe& recipe, VkMemoryPropertyFlags required,
                   VkMemoryPropertyFlags preferred);
  void require_allocatable(VkDeviceSize bytes) const;
  void allocate(const VkMemoryRequirements& needs, const Recipe& recipe, VkMemoryPropertyFlags required,
                VkMemoryPropertyFlags preferred);

  const Api& api_;
  std::string name_;
  VkFlags usage_ = 0;
  Owned<VkDeviceMemory> memory_;
  VkDeviceSize memory_size_ = 0;
  Owned<VkBuffer> buffer_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
  NativeImage native_;
  void* mapped_ = nullptr;
};

inline const Object& object_of(const detail::Link& link) { return static_cast<const Object&>(link.object()); }

}  // namespace cugfx::vk
