#include "swapchain.hpp"

#include <algorithm>
#include <limits>

namespace cugfx::demo {

namespace {

VkSurfaceFormatKHR choose_format(const testing::VulkanDevice& device) {
  for (const auto& offered :
       vk::enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical(), device.surface())) {
    const bool bytes = offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM;
    if (bytes && offered.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return offered;
  }
  throw std::runtime_error("the window offers Vulkan no 8-bit format; try --api gl");
}

VkPresentModeKHR fastest_mode(const testing::VulkanDevice& device) {
  static_assert(VK_PRESENT_MODE_IMMEDIATE_KHR < VK_PRESENT_MODE_MAILBOX_KHR &&
                VK_PRESENT_MODE_MAILBOX_KHR < VK_PRESENT_MODE_FIFO_KHR);
  return std::ranges::min(
      vk::enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, device.physical(), device.surface()));
}

}  // namespace

Swapchain::Swapchain(testing::VulkanDevice& device)
    : device_(device),
      format_(choose_format(device)),
      pass_(make_render_pass(device, format(), VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_IMAGE_LAYOUT_UNDEFINED,
                             VK_IMAGE_LAYOUT_PRESENT_SRC_KHR)) {
  for (auto& semaphore : acquired_) semaphore = make_semaphore();
}

vk::Owned<VkSemaphore> Swapchain::make_semaphore() const {
  return {device_.native(), vkCreateSemaphore, vkDestroySemaphore,
          VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, "create a semaphore"};
}

void Swapchain::rebuild(Extent window) {
  VkSurfaceCapabilitiesKHR limits{};
  vk::check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical(), device_.surface(), &limits),
            "query the window");
  const VkExtent3D wanted = vk::native_extent(window);
  const VkExtent2D size{std::clamp(wanted.width, limits.minImageExtent.width, limits.maxImageExtent.width),
                        std::clamp(wanted.height, limits.minImageExtent.height, limits.maxImageExtent.height)};
  extent_ = {size.width, size.height};
  if (extent_.empty()) return;

  const VkCompositeAlphaFlagsKHR alphas = limits.supportedCompositeAlpha;
  const VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = device_.surface(),
      .minImageCount = limits.minImageCount + (limits.maxImageCount == limits.minImageCount ? 0 : 1),
      .imageFormat = format_.format,
      .imageColorSpace = format_.colorSpace,
      .imageExtent = size,
      .imageArrayLayers = 1,
      .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
      .preTransform = limits.currentTransform,
      // The lowest bit offered, which is "opaque" wherever that is.
      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & (~alphas + 1)),
      .presentMode = vsync_ ? VK_PRESENT_MODE_FIFO_KHR : fastest_mode(device_),
      .clipped = VK_TRUE,
      .oldSwapchain = swapchain_};
  device_.wait_idle();
  targets_.clear();
  swapchain_ = {device_.native(), vkCreateSwapchainKHR, vkDestroySwapchainKHR, info,
                "present with Vulkan on this display (--api gl or --headless may work)"};
  for (VkImage image : vk::enumerate<VkImage>(vkGetSwapchainImagesKHR, device_.native(), swapchain_.get())) {
    Target& target = targets_.emplace_back();
    target.view = make_view(device_, image, format());
    target.framebuffer = make_framebuffer(device_, pass_, target.view, extent_);
    target.drawn = make_semaphore();
  }
  built_for_ = window;
}

void Swapchain::present(Extent window, bool vsync, const DrawFrame& draw) {
  if (std::exchange(vsync_, vsync) != vsync) built_for_.reset();
  if (built_for_ != window) rebuild(window);
  if (built_for_ != window) return;
  const auto still_usable = [this](VkResult result, std::string_view action) {
    if (result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR) built_for_.reset();
    if (result == VK_ERROR_OUT_OF_DATE_KHR) return false;
    vk::check(result, action);
    return true;
  };

  VkSemaphore acquired = acquired_.at(device_.wait_for_slot());
  std::uint32_t index = 0;
  const VkResult result = vkAcquireNextImageKHR(device_.native(), swapchain_, std::numeric_limits<std::uint64_t>::max(),
                                                acquired, VK_NULL_HANDLE, &index);
  if (!still_usable(result, "get the window's next image")) return;
  const Target& target = targets_[index];
  device_.submit([&](VkCommandBuffer commands) { draw(commands, pass_, target.framebuffer, extent_); },
                 {acquired, target.drawn});

  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &target.drawn.get(),
                              .swapchainCount = 1,
                              .pSwapchains = &swapchain_.get(),
                              .pImageIndices = &index};
  still_usable(vkQueuePresentKHR(device_.queue(), &info), "present");
}

}  // namespace cugfx::demo
