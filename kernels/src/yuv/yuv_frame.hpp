#pragma once

// An NV12 or P010 frame as the passes in both directions see it.

#include "base/linear_memory.hpp"

namespace cugfx::kernels {

/// The coefficients between YUV code values and R'G'B'.
struct Conversion {
  float black;
  float neutral;
  /// This many code values lie between black and white.
  float luma_span;
  /// These are the shares of red, green and blue in luma.
  float3 shares;

  float luma_gain;
  float red_from_v;
  float green_from_u;
  float green_from_v;
  float blue_from_u;
  float u_from_blue;
  float v_from_red;
};

struct Frame {
  /// Gives the start of a row of luma, or of U and V pairs.
  template <class T>
  [[nodiscard]] __host__ __device__ T* luma_row(int y) const {
    return reinterpret_cast<T*>(data) + (static_cast<std::size_t>(y) * pitch);
  }
  template <class T>
  [[nodiscard]] __host__ __device__ T* chroma_row(int y) const {
    return luma_row<T>(y) + chroma_offset;
  }

  /// Gives how many pixels of the run at x lie in the frame, or at least four if all do.
  [[nodiscard]] __host__ __device__ int pixels_from(int x, int width) const { return whole_runs ? 4 : width - x; }

  std::byte* data;
  std::size_t pitch;
  std::size_t chroma_offset;
  bool flip;
  bool srgb;
  /// This is true if each row starts on a multiple of four elements, so that one access can move four.
  bool aligned;
  /// This is true if the width is a multiple of four.
  bool whole_runs;
  ChromaSiting siting;
  Conversion conversion;
};

/// Gives the nearest index from 0 to `length - 1`, so that a frame's edges repeat.
__host__ __device__ inline int held_below(int index, int length) {
  if (index < 0) return 0;
  return index < length ? index : length - 1;
}

/// P010 has its ten bits at the top.
template <class T>
inline constexpr unsigned unused_bits = sizeof(T) == 1 ? 0 : 6;

/// Checks the memory's type and the layout, and gives the argument for the frame.
template <bool Writable>
LaidOut<Writable, Frame> frame_of(const LinearMemory<Writable>& memory, const Image& image, const YuvLayout& layout);

}  // namespace cugfx::kernels
