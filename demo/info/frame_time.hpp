#pragma once

// Times the frames of a small renderer, so that a user sees what each route and executor costs on their own GPU.

#include <cugfx/gl.hpp>
#include <cugfx/testing/vulkan_device.hpp>

namespace cugfx::info {

/// How an image is shared, and how many of them take turns in a ring.
struct FrameImages {
  Sharing sharing;
  std::size_t slots = 1;
};

/// These give the microseconds of a frame in which a kernel fills a 1080p image and graphics then reads from it, with
/// three frames in flight. They throw if graphics does not see the last frame.
double time_frames(gl::Context& gfx, const FrameImages& images);
double time_frames(testing::VulkanDevice& device, vk::Context& gfx, const FrameImages& images);

}  // namespace cugfx::info
