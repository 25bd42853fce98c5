#include <vulkan/vulkan.h>
// GLFW declares its Vulkan functions only after Vulkan's header.
#include <GLFW/glfw3.h>
#include <imgui_impl_vulkan.h>

#include "imgui_vulkan.hpp"
#include "pipelines.hpp"
#include "swapchain.hpp"
#include "window.hpp"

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

class VulkanRenderer final : public Renderer {
 public:
  explicit VulkanRenderer(const Window* window)
      : device_(device_options(window)),
        swapchain_(window != nullptr ? std::make_unique<Swapchain>(device_) : nullptr),
        format_(swapchain_ ? swapchain_->format() : VK_FORMAT_R8G8B8A8_UNORM),
        // It differs from the swapchain's only in layouts, so pipelines made for it suit both.
        off_screen_pass_(make_render_pass(device_, format_, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_IMAGE_LAYOUT_UNDEFINED,
                                          VK_IMAGE_LAYOUT_GENERAL)),
        pipelines_(device_, off_screen_pass_),
        imgui_(device_, off_screen_pass_) {}
  ~VulkanRenderer() override { vkDeviceWaitIdle(device_.native()); }

  void open_context(Executor executor) override {
    context_ = std::make_unique<vk::Context>(device_.context_desc(executor));
  }
  Context& context() override { return *context_; }
  Image create_image(const ImageDesc& desc, const Sharing& sharing) override {
    return context_->create_image(desc, sharing);
  }
  Buffer<Vertex> create_vertices(std::size_t count, const Sharing& sharing) override {
    return context_->create_buffer<Vertex>({.count = count, .name = "vertices"}, sharing);
  }

  void draw(const Drawing& drawing) override {
    device_.submit([&](VkCommandBuffer commands) { pipelines_.draw(commands, device_.wait_for_slot(), drawing); });
  }

  void prepare_ui() override { ImGui_ImplVulkan_NewFrame(); }

  void present(const Image& picture, Extent extent, ImDrawData* ui, bool vsync) override {
    if (swapchain_) {
      swapchain_->present(extent, vsync, frame_of(picture, ui));
    } else {
      draw_off_screen(extent, frame_of(picture, ui));
    }
  }

  testing::Pixels capture(const Image& picture, Extent extent, ImDrawData* ui) override {
    draw_off_screen(extent, frame_of(picture, ui));
    return read_back(device_, off_screen_->native(), extent,
                     format_ == VK_FORMAT_B8G8R8A8_UNORM ? Format::bgra8_unorm : Format::rgba8_unorm);
  }

 private:
  DrawFrame frame_of(const Image& picture, ImDrawData* ui) {
    return [this, &picture, ui](VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, Extent extent) {
      testing::begin_render_pass(commands, pass, framebuffer, extent);
      pipelines_.present(commands, device_.wait_for_slot(), vk::native_image(picture), presenting(picture), extent);
      if (ui != nullptr) ImGui_ImplVulkan_RenderDrawData(ui, commands);
      vkCmdEndRenderPass(commands);
    };
  }

  void draw_off_screen(Extent extent, const DrawFrame& frame) {
    if (std::exchange(off_screen_extent_, extent) != extent) {
      device_.wait_idle();
      off_screen_ = std::make_unique<testing::PlainImage>(device_, extent, format_);
      off_screen_framebuffer_ = make_framebuffer(device_, off_screen_pass_, off_screen_->native().view, extent);
    }
    device_.submit(
        [&](VkCommandBuffer commands) { frame(commands, off_screen_pass_, off_screen_framebuffer_, extent); });
  }

  testing::VulkanDevice device_;
  std::unique_ptr<vk::Context> context_;
  std::unique_ptr<Swapchain> swapchain_;
  VkFormat format_;
  vk::Owned<VkRenderPass> off_screen_pass_;
  Pipelines pipelines_;
  ImGuiVulkan imgui_;
  std::unique_ptr<testing::PlainImage> off_screen_;
  vk::Owned<VkFramebuffer> off_screen_framebuffer_;
  Extent off_screen_extent_;
};

}  // namespace

std::unique_ptr<Renderer> make_vulkan_renderer(const Window* window) {
  return std::make_unique<VulkanRenderer>(window);
}

}  // namespace cugfx::demo
