#pragma once

#include <cuda_runtime.h>

#include <cugfx/sampler.hpp>
#include <cugfx/texel.hpp>

namespace cugfx {

struct TextureView;

namespace detail {
float4 sample_on_host(const TextureView& texture, float u, float v);
float4 gather_on_host(const TextureView& texture, float u, float v, int channel);
}  // namespace detail

/// What a kernel gets to sample an image. It converts to `cudaTextureObject_t`.
struct TextureView {
  cudaTextureObject_t handle = 0;
  int width = 0;
  int height = 0;
  Format format{};
  Sampler sampler{};

  __host__ __device__ operator cudaTextureObject_t() const { return handle; }

  /// Filtered linear RGBA, whatever the format.
  [[nodiscard]] __host__ __device__ float4 sample(float u, float v) const {
#ifdef __CUDA_ARCH__
    return detail::reorder(format_info(format), tex2D<float4>(handle, u, v));
#else
    return detail::sample_on_host(*this, u, v);
#endif
  }

  /// One channel (0 is red) of the four texels around a point, in the order of `tex2Dgather`:
  /// (x0, y1), (x1, y1), (x1, y0), (x0, y0).
  [[nodiscard]] __host__ __device__ float4 gather(float u, float v, int channel = 0) const {
    const FormatInfo info = format_info(format);
    if (channel >= info.channels) {
      const float missing = channel == 3 ? 1.0f : 0.0f;
      return {missing, missing, missing, missing};
    }
#ifdef __CUDA_ARCH__
    return tex2Dgather<float4>(handle, u, v, info.blue_first && channel != 3 ? 2 - channel : channel);
#else
    return detail::gather_on_host(*this, u, v, channel);
#endif
  }
};

}  // namespace cugfx
