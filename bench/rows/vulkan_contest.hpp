#pragma once

#include "raw_vulkan.hpp"
#include "stamp_frame.hpp"

namespace cugfx::bench {

/// CUDA's part of a frame, on each side. Both leave the stamp in the image's last texel.
struct FrameWork {
  std::function<void(cudaSurfaceObject_t surface, std::uint32_t stamp, cudaStream_t stream)> by_hand;
  std::function<void(std::uint32_t stamp)> with_cugfx;
};

using MakeWork = std::function<FrameWork(Context& context, const Image& image)>;

/// The baseline is bare timeline semaphores on a stream, with no ownership transfer and no submit of its own.
Row vulkan_row(std::string name, Executor executor, const MakeWork& work,
               std::size_t frames_in_flight = most_frames_in_flight, std::size_t slots = 1);

}  // namespace cugfx::bench
