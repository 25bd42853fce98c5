#include <vulkan/vulkan.h>
// GLFW declares its Vulkan functions only after Vulkan's header.
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_vulkan.h>

#include "image_pipeline.hpp"
#include "imgui_vulkan.hpp"
#include "presenter.hpp"
#include "swapchain.hpp"

namespace cugfx::demo {

namespace {

testing::VulkanDeviceOptions device_options(const Window* window) {
  if (window == nullptr) return {.validation = false};
  std::uint32_t count = 0;
  const char** extensions = glfwGetRequiredInstanceExtensions(&count);
  if (extensions == nullptr) throw std::runtime_error("no Vulkan driver can draw to this display; try --api gl");
  return {.validation = false,
          .instance_extensions = {extensions, extensions + count},
          .make_surface = [window](VkInstance instance) {
            VkSurfaceKHR surface{};
            vk::check(glfwCreateWindowSurface(instance, window->native(), nullptr, &surface), "create a surface");
            return surface;
          }};
}

class VulkanPresenter final : public Presenter {
 public:
  VulkanPresenter(const Window* window, Executor executor)
      : device_(device_options(window)),
        context_(device_.context_desc(executor)),
        image_(context_.create_image(image_desc(), {.access = Access::write_discard})),
        swapchain_(window != nullptr ? std::make_unique<Swapchain>(device_) : nullptr),
        format_(swapchain_ ? swapchain_->format() : VK_FORMAT_R8G8B8A8_UNORM),
        // It differs from the swapchain's only in layouts, so pipelines made for it suit both.
        off_screen_pass_(make_render_pass(device_, format_, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_IMAGE_LAYOUT_UNDEFINED,
                                          VK_IMAGE_LAYOUT_GENERAL)),
        pipeline_(device_.native(), off_screen_pass_),
        imgui_(device_, off_screen_pass_) {}
  ~VulkanPresenter() override { vkDeviceWaitIdle(device_.native()); }

  Context& context() override { return context_; }
  Image& image() override { return image_; }
  void prepare_ui() override { ImGui_ImplVulkan_NewFrame(); }

  void present(Extent extent, ImDrawData* ui) override {
    if (swapchain_) {
      swapchain_->present(extent, drawing(ui));
    } else {
      draw_off_screen(extent, ui);
    }
  }

  Screenshot capture(Extent extent, ImDrawData* ui) override {
    draw_off_screen(extent, ui);
    Screenshot shot{extent, read_back(device_, off_screen_->native(), extent, 4)};
    if (format_ == VK_FORMAT_B8G8R8A8_UNORM) {
      for (std::size_t i = 0; i < shot.texels.size(); i += 4) std::swap(shot.texels[i], shot.texels[i + 2]);
    }
    return shot;
  }

 private:
  DrawFrame drawing(ImDrawData* ui) {
    return [this, ui](VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, Extent extent) {
      testing::begin_render_pass(commands, pass, framebuffer, extent);
      pipeline_.draw(commands, device_.wait_for_slot(), image_.native(), extent);
      if (ui != nullptr) ImGui_ImplVulkan_RenderDrawData(ui, commands);
      vkCmdEndRenderPass(commands);
    };
  }

  void draw_off_screen(Extent extent, ImDrawData* ui) {
    if (std::exchange(off_screen_extent_, extent) != extent) {
      device_.wait_idle();
      off_screen_ = std::make_unique<testing::PlainImage>(device_, extent, format_);
      off_screen_framebuffer_ = make_framebuffer(device_, off_screen_pass_, off_screen_->native().view, extent);
    }
    device_.submit(
        [&](VkCommandBuffer commands) { drawing(ui)(commands, off_screen_pass_, off_screen_framebuffer_, extent); });
  }

  testing::VulkanDevice device_;
  vk::Context context_;
  vk::Image image_;
  std::unique_ptr<Swapchain> swapchain_;
  VkFormat format_;
  vk::Owned<VkRenderPass> off_screen_pass_;
  ImagePipeline pipeline_;
  ImGuiVulkan imgui_;
  std::unique_ptr<testing::PlainImage> off_screen_;
  vk::Owned<VkFramebuffer> off_screen_framebuffer_;
  Extent off_screen_extent_;
};

}  // namespace

std::unique_ptr<Presenter> make_vulkan_presenter(const Window* window, Executor executor) {
  return std::make_unique<VulkanPresenter>(window, executor);
}

}  // namespace cugfx::demo
