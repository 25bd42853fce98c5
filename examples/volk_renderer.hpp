#pragma once

// The application's own Vulkan renderer, which knows nothing of CUDA. It draws off screen, two frames at a time.

#include <volk.h>

#include <array>
#include <cstdint>
#include <span>

class Renderer {
 public:
  static constexpr std::uint32_t width = 640;
  static constexpr std::uint32_t height = 360;

  Renderer();
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  void create_device(std::span<const char* const> extensions, const VkPhysicalDeviceVulkan12Features& features);
  /// Queues a frame that copies an RGBA8 image, in the transfer-source layout, to the back buffer.
  void draw(VkImage image);
  /// Waits for all frames, and gives the last pixel of each one's back buffer, the older first.
  std::array<std::uint32_t, 2> finish();

  VkInstance instance{};
  VkPhysicalDevice gpu{};
  VkDevice device{};
  VkQueue queue{};
  std::uint32_t family = 0;

 private:
  struct Frame {
    VkCommandBuffer commands{};
    VkFence done{};
    VkBuffer back_buffer{};
    VkDeviceMemory memory{};
    void* pixels{};
  };

  void create_frame(Frame& frame) const;

  VkCommandPool pool_{};
  std::array<Frame, 2> frames_{};
  std::size_t drawn_ = 0;
};
