#pragma once

// Loads and stores runs of four neighbouring texels. A GPU takes as long to move one texel as sixteen bytes of them, so
// the four share wide accesses. A run starts where x is a multiple of four.

#include <algorithm>
#include <cfloat>

#include <cugfx/detail/wide_stores.cuh>

namespace cugfx::kernels {

using detail::PixelRun;

inline constexpr int four = detail::pixels_per_thread;

struct FourTexels {
  Texel texels[four];

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun decoded(Format format) const {
    return {
        {decode(format, texels[0]), decode(format, texels[1]), decode(format, texels[2]), decode(format, texels[3])}};
  }

  /// Gives 16 of the run's bytes, if its texels have this size, which must be at least 4.
  [[nodiscard]] __host__ __device__ __forceinline__ uint4 word(std::size_t size, int index) const {
    if (size == 4) return {texels[0].x, texels[1].x, texels[2].x, texels[3].x};
    if (size == 16) return texels[index];
    const Texel* pair = index == 0 ? texels : texels + 2;
    return {pair[0].x, pair[0].y, pair[1].x, pair[1].y};
  }
};

/// All four texels must lie in the image.
__host__ __device__ __forceinline__ FourTexels load_four(const ConstSurfaceView& view, int x, int y, int z) {
#ifdef __CUDA_ARCH__
  const std::size_t size = texel_size(view.format);
  const auto read = [&](int texel) CUGFX_IN_LINE {
    return detail::read_bytes(view, x + texel, y, z, size < 4 ? four * size : 16);
  };
  const Texel a = read(0);
  if (size == 1) return {{{a.x}, {a.x >> 8U}, {a.x >> 16U}, {a.x >> 24U}}};
  if (size == 2) return {{{a.x}, {a.x >> 16U}, {a.y}, {a.y >> 16U}}};
  if (size == 4) return {{{a.x}, {a.y}, {a.z}, {a.w}}};
  const Texel b = read(2);
  if (size == 8) return {{{a.x, a.y}, {a.z, a.w}, {b.x, b.y}, {b.z, b.w}}};
  return {{a, read(1), b, read(3)}};
#else
  return {{view.load_texel(x, y, z), view.load_texel(x + 1, y, z), view.load_texel(x + 2, y, z),
           view.load_texel(x + 3, y, z)}};
#endif
}

/// Loads a run from an image of any kind and format. Texels past the edge repeat the last one.
CUGFX_OUT_OF_LINE FourTexels load_any_four(ConstSurfaceView view, int x, int y, int z) {
  const auto at = [&](int column) { return view.load_texel(column < view.width ? column : view.width - 1, y, z); };
  return x + four <= view.width ? load_four(view, x, y, z) : FourTexels{{at(x), at(x + 1), at(x + 2), at(x + 3)}};
}

CUGFX_OUT_OF_LINE PixelRun load_any_run(ConstSurfaceView view, int x, int y, int z) {
  return load_any_four(view, x, y, z).decoded(view.format);
}

/// Does the same for an image with one slice, and is faster for the common formats.
__host__ __device__ __forceinline__ PixelRun load_run(const ConstSurfaceView& view, int x, int y) {
  PixelRun run;
  const auto load = [&](const ConstSurfaceView& known)
                        CUGFX_IN_LINE { run = load_four(known, x, y, 0).decoded(known.format); };
  return x + four <= view.width && detail::with_common_format(view, load) ? run : load_any_run(view, x, y, 0);
}

#ifdef __CUDACC__
__device__ __noinline__ inline void store_last_run(SurfaceView view, int x, int y, PixelRun run) {
  CUGFX_UNROLLED
  for (int index = 0; index < four - 1; ++index) view.store(x + index, y, run.colors[index]);
}
#endif

/// Stores a run in an image with one slice. Pixels past the edge are dropped.
__host__ __device__ __forceinline__ void store_run(const SurfaceView& view, int x, int y, const PixelRun& run) {
#ifdef __CUDA_ARCH__
  if (x + four <= view.width) {
    detail::store_wide(view, {x, y, 0, 1, run});
  } else {
    store_last_run(view, x, y, run);
  }
#else
  detail::store_on_host(view, {x, y, 0}, {run.colors, static_cast<std::size_t>(std::min(four, view.width - x))});
#endif
}

/// Gives a flat image of four bytes a texel in a form that shows this to the compiler. It forgets the channels' order.
template <class ImageView>
__host__ __device__ __forceinline__ ImageView as_flat_bytes(const ImageView& image) {
  ImageView known = detail::known_as(ArrayKind::plane, image);
  known.format = Format::rgba8_unorm;
  return known;
}

/// Stores two neighbouring texels, which must lie in the image. `x` is even.
__host__ __device__ __forceinline__ void store_two(const SurfaceView& view, int x, int y, int z, Texel a, Texel b) {
#ifdef __CUDA_ARCH__
  const std::size_t size = texel_size(view.format);
  if (size == 4) return detail::write_bytes(view, x, y, z, {a.x, b.x}, 8);
  if (size == 8) return detail::write_bytes(view, x, y, z, {a.x, a.y, b.x, b.y}, 16);
#endif
  view.store_texel(x, y, z, a);
  view.store_texel(x + 1, y, z, b);
}

/// An image as it is seen by a pass whose memory holds either linear or sRGB-encoded numbers. Where both hold sRGB, the
/// numbers pass through as they are, which is exact and saves two slow conversions.
template <class ImageView>
struct EncodedImage {
  __host__ __device__ EncodedImage(const ImageView& image, bool memory_holds_srgb)
      : view(image), converts(memory_holds_srgb) {
    if (!converts || format_info(view.format).encoding != Encoding::srgb8) return;
    view.format = format_info(view.format).blue_first() ? Format::bgra8_unorm : Format::rgba8_unorm;
    converts = false;
  }

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun load(int x, int y) const {
    PixelRun run = load_run(view, x, y);
    if (converts) {
      for (float4& color : run.colors) color = linear_to_srgb(color);
    }
    return run;
  }

  __host__ __device__ __forceinline__ void store(int x, int y, PixelRun run) const {
    if (converts) {
      for (float4& color : run.colors) color = srgb_to_linear(color);
    }
    store_run(view, x, y, run);
  }

  ImageView view;
  bool converts;
};

/// Weighted sums are kept at half their size, so that rounding cannot carry a finite one to infinity.
inline constexpr float sum_scale = 0.5f;

__host__ __device__ inline float4 at_full_size(float4 sum) {
  const auto doubled = [](float value) {
#ifdef __CUDA_ARCH__
    return __fmul_rz(value, 1 / sum_scale);
#else
    return std::isfinite(value) ? std::clamp(value / sum_scale, -FLT_MAX, FLT_MAX) : value;
#endif
  };
  return {doubled(sum.x), doubled(sum.y), doubled(sum.z), doubled(sum.w)};
}

}  // namespace cugfx::kernels
