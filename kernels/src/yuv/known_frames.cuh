#pragma once

// The kernels that are compiled for common frames, in the manner of `cugfx/detail/known_images.cuh`.

#include <cugfx/detail/known_images.cuh>

#include "yuv/yuv_frame.hpp"

namespace cugfx::kernels {

/// The image has this format, and its numbers pass to or from an aligned frame of whole runs with no conversion of
/// transfer.
template <class ImageView, Format Stored>
struct KnownFrame {
  using Images = detail::KnownSurfaces<ImageView, Stored>;
  static constexpr bool srgb = format_info(Stored).encoding == Encoding::srgb8;

  static bool describes(const ImageView& image) { return Images::describes(image); }
  static bool describes(const Frame& frame) { return frame.aligned && frame.whole_runs && frame.srgb == srgb; }

  __host__ __device__ __forceinline__ static ImageView shown(const ImageView& image) { return Images::shown(image); }
  __host__ __device__ __forceinline__ static Frame shown(Frame frame) {
    frame.aligned = frame.whole_runs = true;
    frame.srgb = srgb;
    return frame;
  }
};

template <class ImageView>
using CommonFrames =
    detail::KnownList<KnownFrame<ImageView, Format::rgba8_unorm>, KnownFrame<ImageView, Format::rgba8_srgb>,
                      KnownFrame<ImageView, Format::bgra8_unorm>>;

}  // namespace cugfx::kernels
