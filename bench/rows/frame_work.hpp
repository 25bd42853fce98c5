#pragma once

// Rows that put any CUDA work into the stamp frame, on either API.

#include "stamp_frame.hpp"

namespace cugfx::bench {

/// CUDA's part of a frame, on each side. Both leave the stamp in each `logged_texel`.
struct FrameWork {
  std::function<void(cudaSurfaceObject_t surface, std::uint32_t stamp, cudaStream_t stream)> by_hand;
  std::function<void(std::uint32_t stamp)> with_cugfx;
  /// Where a row compares two uses of cugfx, this is the baseline in place of `by_hand`.
  std::function<void(std::uint32_t stamp)> other_use{};
};

/// The plain stamp, on both sides.
inline FrameWork stamping(std::shared_ptr<Stamper> stamper) {
  return {[](cudaSurfaceObject_t surface, std::uint32_t stamp, cudaStream_t stream) {
            launch_stamp(surface, stamp, stream);
          },
          [stamper = std::move(stamper)](std::uint32_t stamp) { stamper->stamp(stamp); }};
}

using MakeWork = std::function<FrameWork(Context& context, const Image& image)>;

/// The baseline is bare timeline semaphores on a stream, with no ownership transfer and no submit of its own.
Row vulkan_row(std::string name, Executor executor, const MakeWork& work,
               std::size_t frames_in_flight = most_frames_in_flight, std::size_t slots = 1);

/// The texture is registered. The baseline maps it, launches on a surface that it keeps, and unmaps it.
Row gl_row(std::string name, const MakeWork& work);

}  // namespace cugfx::bench
