#pragma once

#include <cugfx/testing/vulkan_resources.hpp>

namespace cugfx::demo {

/// Records the drawing of one frame into a framebuffer.
using DrawFrame = std::function<void(VkCommandBuffer, VkRenderPass, VkFramebuffer, Extent)>;

/// The images of a window, made anew when its size changes or they go out of date.
class Swapchain {
 public:
  explicit Swapchain(testing::VulkanDevice& device);

  /// RGBA8 or BGRA8, not sRGB.
  [[nodiscard]] VkFormat format() const { return format_.format; }
  /// Skips the frame if the window has no image to give.
  void present(Extent window, bool vsync, const DrawFrame& draw);

 private:
  struct Target {
    vk::Owned<VkImageView> view;
    vk::Owned<VkFramebuffer> framebuffer;
    vk::Owned<VkSemaphore> drawn;
  };

  void rebuild(Extent window);
  [[nodiscard]] vk::Owned<VkSemaphore> make_semaphore() const;

  testing::VulkanDevice& device_;
  VkSurfaceFormatKHR format_;
  vk::Owned<VkRenderPass> pass_;
  std::array<vk::Owned<VkSemaphore>, testing::VulkanDevice::frames_in_flight> acquired_;
  vk::Owned<VkSwapchainKHR> swapchain_;
  std::vector<Target> targets_;
  /// None when the images are out of date.
  std::optional<Extent> built_for_;
  Extent extent_;
  bool vsync_ = true;
};

}  // namespace cugfx::demo
