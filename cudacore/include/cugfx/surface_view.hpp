#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include <cugfx/texel.hpp>

namespace cugfx {

namespace detail {

/// On the host executor an image's handle is the address of its tightly packed rows.
inline std::byte* host_texel(unsigned long long handle, int width, int texel_size, int x, int y) {
  return bits_as<std::byte*>(handle) + (((static_cast<std::ptrdiff_t>(y) * width) + x) * texel_size);
}

}  // namespace detail

/// What a kernel gets to read an image texel by texel. It converts to `cudaSurfaceObject_t`.
/// Reads outside the image give zero bytes.
struct ConstSurfaceView {
  cudaSurfaceObject_t handle = 0;
  int width = 0;
  int height = 0;
  Format format{};

  __host__ __device__ operator cudaSurfaceObject_t() const { return handle; }

  [[nodiscard]] __host__ __device__ bool contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < width && y < height;
  }

  [[nodiscard]] __host__ __device__ Texel load_texel(int x, int y) const {
    const int size = format_info(format).texel_size();
    Texel texel{};
#ifdef __CUDA_ARCH__
    if (size == 16) return surf2Dread<uint4>(handle, x * 16, y, cudaBoundaryModeZero);
    if (size == 8) {
      const uint2 words = surf2Dread<uint2>(handle, x * 8, y, cudaBoundaryModeZero);
      return {words.x, words.y, 0, 0};
    }
    texel.x = surf2Dread<unsigned>(handle, x * 4, y, cudaBoundaryModeZero);
#else
    if (contains(x, y)) memcpy(&texel, detail::host_texel(handle, width, size, x, y), static_cast<size_t>(size));
#endif
    return texel;
  }

  /// Linear RGBA, whatever the format.
  [[nodiscard]] __host__ __device__ float4 load(int x, int y) const { return decode(format, load_texel(x, y)); }
};

/// What a kernel gets to read and write an image. Writes outside the image are dropped.
struct SurfaceView : ConstSurfaceView {
  __host__ __device__ void store_texel(int x, int y, Texel texel) const {
    const int size = format_info(format).texel_size();
#ifdef __CUDA_ARCH__
    if (size == 16) {
      surf2Dwrite(texel, handle, x * 16, y, cudaBoundaryModeZero);
    } else if (size == 8) {
      surf2Dwrite(uint2{texel.x, texel.y}, handle, x * 8, y, cudaBoundaryModeZero);
    } else {
      surf2Dwrite(texel.x, handle, x * 4, y, cudaBoundaryModeZero);
    }
#else
    if (contains(x, y)) memcpy(detail::host_texel(handle, width, size, x, y), &texel, static_cast<size_t>(size));
#endif
  }

  /// Takes linear RGBA, whatever the format.
  __host__ __device__ void store(int x, int y, float4 color) const { store_texel(x, y, encode(format, color)); }
};

}  // namespace cugfx
