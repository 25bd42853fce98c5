#pragma once

// A context with no window, in one line: `cugfx::testing::HeadlessGl gfx;`

#include <cugfx/testing/compare.hpp>
#include <cugfx/testing/guards.hpp>

#ifdef CUGFX_TESTING_GL
#include <cugfx/testing/gl_device.hpp>
#endif
#ifdef CUGFX_TESTING_VULKAN
#include <cugfx/testing/vulkan_resources.hpp>
#endif

namespace cugfx::testing {

/// `cuda_graph` if there is an NVIDIA GPU or one is required, and otherwise `host`.
inline Executor default_executor() { return has_gpu() || gpu_required() ? Executor::cuda_graph : Executor::host; }

/// A base class that makes the device before the context, and ends it after.
template <class Device>
struct Holding {
  Device held;
};

#ifdef CUGFX_TESTING_GL
class HeadlessGl : private Holding<GlDevice>, public gl::Context {
 public:
  explicit HeadlessGl(Executor executor = default_executor(), const GlDeviceOptions& options = {})
      : Holding{GlDevice(options)}, gl::Context(GlDevice::get_proc_address, {.executor = executor}) {}

  GlDevice& graphics() { return held; }
  /// These go through OpenGL, as a renderer's use would. They take a shared image, or one level of it.
  [[nodiscard]] Pixels read_back(const cugfx::Image& image) { return testing::read_back(image); }
  void upload(const cugfx::Image& image, std::span<const std::byte> texels) { testing::upload(image, texels); }
};
#endif

#ifdef CUGFX_TESTING_VULKAN
class HeadlessVulkan : private Holding<VulkanDevice>, public vk::Context {
 public:
  explicit HeadlessVulkan(Executor executor = default_executor(), const VulkanDeviceOptions& options = {})
      : Holding{VulkanDevice(options)}, vk::Context(held.context_desc(executor)) {}
  /// On the application's own device, whose messages are its own to collect.
  explicit HeadlessVulkan(const vk::ContextDesc& own) : Holding{VulkanDevice(own)}, vk::Context(own) {}

  VulkanDevice& graphics() { return held; }
  /// These go through Vulkan. They take a shared image, or one level of it, in the layout that it rests in.
  [[nodiscard]] Pixels read_back(const cugfx::Image& image) { return testing::read_back(held, image); }
  void upload(const cugfx::Image& image, std::span<const std::byte> texels) { testing::upload(held, image, texels); }
};
#endif

}  // namespace cugfx::testing
