#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include <cugfx/shape.hpp>
#include <cugfx/texel.hpp>

namespace cugfx {

/// What a kernel receives to read one level of an image, texel by texel. It owns nothing, and converts to
/// `cudaSurfaceObject_t`. A read outside the image gives a texel whose bytes are all zero.
struct ConstSurfaceView : ImageShape {
  /// The CUDA surface object or, on the `host` executor, the address of the level's tightly packed rows.
  cudaSurfaceObject_t handle = 0;
  /// The slice of `handle` that this view calls z = 0.
  int first_slice = 0;

  __host__ __device__ operator cudaSurfaceObject_t() const { return handle; }

  [[nodiscard]] __host__ __device__ bool contains(int x, int y, int z = 0) const {
    return x >= 0 && y >= 0 && z >= 0 && x < width && y < height && z < depth;
  }

  /// Returns a texel's bytes as they are stored.
  [[nodiscard]] __host__ __device__ __forceinline__ Texel load_texel(int x, int y, int z = 0) const;
  /// Returns a texel as linear RGBA, whatever the format. A missing colour reads as 0, and a missing alpha as 1.
  [[nodiscard]] __host__ __device__ __forceinline__ float4 load(int x, int y, int z = 0) const {
    return decode(format, load_texel(x, y, z));
  }
};

/// What a kernel receives to read and write one level of an image. A write outside the image is dropped.
struct SurfaceView : ConstSurfaceView {
  /// Stores a texel's bytes as they are.
  __host__ __device__ __forceinline__ void store_texel(int x, int y, int z, Texel texel) const;
  __host__ __device__ void store_texel(int x, int y, Texel texel) const { store_texel(x, y, 0, texel); }

  /// Encodes a linear RGBA colour to the image's format, whatever that is, and stores it.
  __host__ __device__ void store(int x, int y, int z, float4 color) const {
    store_texel(x, y, z, encode(format, color));
  }
  __host__ __device__ void store(int x, int y, float4 color) const { store(x, y, 0, color); }
};

namespace detail {

inline std::byte* host_texel(const ConstSurfaceView& view, int x, int y, int z) {
  const std::ptrdiff_t row = (static_cast<std::ptrdiff_t>(view.first_slice + z) * view.height) + y;
  return __builtin_bit_cast(std::byte*, view.handle) +
         (((row * view.width) + x) * static_cast<std::ptrdiff_t>(texel_size(view.format)));
}

#ifdef __CUDACC__
/// These read and write one word of any size in a surface of any kind. `offset` counts bytes along the row.
template <class Word>
__device__ __forceinline__ Word read_word(const ConstSurfaceView& view, int offset, int y, int z) {
  constexpr auto zero = cudaBoundaryModeZero;
  const cudaSurfaceObject_t object = view.handle;
  const int slice = view.first_slice + z;
  if (view.flat()) return surf2Dread<Word>(object, offset, y, zero);
  if (view.kind == ArrayKind::volume) return surf3Dread<Word>(object, offset, y, slice, zero);
  if (view.kind == ArrayKind::cube) return surfCubemapLayeredread<Word>(object, offset, y, slice, zero);
  if (view.kind == ArrayKind::plane) return surf2DLayeredread<Word>(object, offset, y, slice, zero);
  return view.layered ? surf1DLayeredread<Word>(object, offset, slice, zero) : surf1Dread<Word>(object, offset, zero);
}

template <class Word>
__device__ __forceinline__ void write_word(const ConstSurfaceView& view, int offset, int y, int z, Word word) {
  constexpr auto zero = cudaBoundaryModeZero;
  const cudaSurfaceObject_t object = view.handle;
  const int slice = view.first_slice + z;
  if (view.flat()) {
    surf2Dwrite(word, object, offset, y, zero);
  } else if (view.kind == ArrayKind::volume) {
    surf3Dwrite(word, object, offset, y, slice, zero);
  } else if (view.kind == ArrayKind::cube) {
    surfCubemapLayeredwrite(word, object, offset, y, slice, zero);
  } else if (view.kind == ArrayKind::plane) {
    surf2DLayeredwrite(word, object, offset, y, slice, zero);
  } else if (view.layered) {
    surf1DLayeredwrite(word, object, offset, slice, zero);
  } else {
    surf1Dwrite(word, object, offset, zero);
  }
}

/// Reads a texel of any size. It is kept out of line so that kernels stay small.
__device__ __noinline__ inline Texel read_any(ConstSurfaceView view, int x, int y, int z) {
  if (!view.contains(x, y, z)) return {};
  const auto size = static_cast<int>(texel_size(view.format));
  if (size == 16) return read_word<uint4>(view, x * 16, y, z);
  if (size == 8) {
    const auto words = read_word<uint2>(view, x * 8, y, z);
    return {words.x, words.y, 0, 0};
  }
  if (size == 4) return {read_word<unsigned>(view, x * 4, y, z), 0, 0, 0};
  if (size == 2) return {read_word<unsigned short>(view, x * 2, y, z), 0, 0, 0};
  return {read_word<unsigned char>(view, x, y, z), 0, 0, 0};
}

/// Writes the first `bytes` bytes of `words`, which hold one texel or several, starting at `x`.
__device__ __noinline__ inline void write_any(ConstSurfaceView view, int x, int y, int z, Texel words, int bytes) {
  if (!view.contains(x, y, z)) return;
  const int offset = x * static_cast<int>(texel_size(view.format));
  if (bytes == 16) {
    write_word(view, offset, y, z, words);
  } else if (bytes == 8) {
    write_word(view, offset, y, z, uint2{words.x, words.y});
  } else if (bytes == 4) {
    write_word(view, offset, y, z, words.x);
  } else if (bytes == 2) {
    write_word(view, offset, y, z, static_cast<unsigned short>(words.x));
  } else {
    write_word(view, offset, y, z, static_cast<unsigned char>(words.x));
  }
}
#endif

}  // namespace detail

__host__ __device__ __forceinline__ Texel ConstSurfaceView::load_texel(int x, int y, int z) const {
  const std::size_t size = texel_size(format);
#ifdef __CUDA_ARCH__
  if (!flat() || size < 4 || z != 0) return detail::read_any(*this, x, y, z);
  if (size == 16) return surf2Dread<uint4>(handle, x * 16, y, cudaBoundaryModeZero);
  if (size == 4) return {surf2Dread<unsigned>(handle, x * 4, y, cudaBoundaryModeZero), 0, 0, 0};
  const uint2 words = surf2Dread<uint2>(handle, x * 8, y, cudaBoundaryModeZero);
  return {words.x, words.y, 0, 0};
#else
  Texel texel{};
  if (contains(x, y, z)) memcpy(&texel, detail::host_texel(*this, x, y, z), size);
  return texel;
#endif
}

__host__ __device__ __forceinline__ void SurfaceView::store_texel(int x, int y, int z, Texel texel) const {
  const std::size_t size = texel_size(format);
#ifdef __CUDA_ARCH__
  if (!flat() || size < 4 || z != 0) {
    detail::write_any(*this, x, y, z, texel, static_cast<int>(size));
  } else if (size == 16) {
    surf2Dwrite(texel, handle, x * 16, y, cudaBoundaryModeZero);
  } else if (size == 8) {
    surf2Dwrite(uint2{texel.x, texel.y}, handle, x * 8, y, cudaBoundaryModeZero);
  } else {
    surf2Dwrite(texel.x, handle, x * 4, y, cudaBoundaryModeZero);
  }
#else
  if (contains(x, y, z)) memcpy(detail::host_texel(*this, x, y, z), &texel, size);
#endif
}

}  // namespace cugfx
