#pragma once

// Implements `Graph::for_each_pixel` and `for_each_texel`, on the device and on the host.
//
// Image memory is tiled in blocks of 64 bytes by 8 rows, and reaches full speed when a warp writes one whole
// block with each store. So four threads stand side by side and each stores 16 bytes at a time. A thread
// always computes four pixels; the texel size decides which four of the sixteen in its row.

#include <cugfx/detail/each_pass.cuh>

namespace cugfx::detail {

inline constexpr int pixel_lanes = 4;
inline constexpr int pixels_per_thread = 4;
inline constexpr int pixel_tile_width = pixel_lanes * pixels_per_thread;
inline constexpr int pixel_tile_height = threads_per_block / pixel_lanes;
inline constexpr int wide_store_bytes = 16;

/// Makes a pass whose first argument is the image's surface. With a rank of 2, the image must have one slice.
std::shared_ptr<PassData> make_pixel_pass(const Image& image, int rank);

/// Four pixels side by side, from a functor whose neighbouring pixels share their loads. Such a functor is 2D, is
/// marked `using makes_runs = void`, and is called where x is a multiple of four.
struct PixelRun {
  float4 colors[pixels_per_thread];
};

template <class F>
concept MakesRuns = requires { typename F::makes_runs; };

template <class Result>
__host__ __device__ float4 to_color(const Result& result) {
  if constexpr (std::is_same_v<Result, float4>) {
    return result;
  } else if constexpr (std::is_same_v<Result, float3>) {
    return {result.x, result.y, result.z, 1.0f};
  } else {
    static_assert(std::is_floating_point_v<Result>, "a pixel functor returns float4, float3 or float");
    return {static_cast<float>(result), 0.0f, 0.0f, 1.0f};
  }
}

/// How far right of a thread's first pixel its pixel number `index` is.
__host__ __device__ constexpr int pixel_offset(int index, int texels_per_store, int lanes = pixel_lanes) {
  return (index / texels_per_store * texels_per_store * lanes) + (index % texels_per_store);
}

__host__ __device__ constexpr int texels_per_store(Format format) {
  return texel_size(format) > 4 ? wide_store_bytes / static_cast<int>(texel_size(format)) : pixels_per_thread;
}

/// Stores one thread's pixels.
struct WideStores {
  int first_x;
  int y;
  int z;
  /// How many threads take turns along the row.
  int lanes;
  PixelRun pixels;

  /// `write(x, words, bytes)` stores the texels that start at x.
  template <class Write>
  __device__ __forceinline__ void store(Format format, const Write& write) const {
    Texel t[pixels_per_thread];
#pragma unroll
    for (int index = 0; index < pixels_per_thread; ++index) t[index] = encode(format, pixels.colors[index]);
    const std::size_t size = texel_size(format);
    if (size == 16) {
#pragma unroll
      for (int index = 0; index < pixels_per_thread; ++index)
        write(first_x + pixel_offset(index, 1, lanes), t[index], 16);
    } else if (size == 8) {
      write(first_x, {t[0].x, t[0].y, t[1].x, t[1].y}, 16);
      write(first_x + pixel_offset(2, 2, lanes), {t[2].x, t[2].y, t[3].x, t[3].y}, 16);
    } else if (size == 4) {
      write(first_x, {t[0].x, t[1].x, t[2].x, t[3].x}, 16);
    } else if (size == 2) {
      write(first_x, {__byte_perm(t[0].x, t[1].x, 0x5410), __byte_perm(t[2].x, t[3].x, 0x5410), 0, 0}, 8);
    } else {
      write(first_x,
            {__byte_perm(__byte_perm(t[0].x, t[1].x, 0x40), __byte_perm(t[2].x, t[3].x, 0x40), 0x5410), 0, 0, 0}, 4);
    }
  }

  /// Stores the pixels in one of the common formats, for which every store is 16 bytes wide.
  __device__ __forceinline__ void operator()(const SurfaceView& surface) const {
    store(surface.format, [&](int x, uint4 words, int /*bytes*/) {
      surf2Dwrite(words, surface.handle, x * static_cast<int>(texel_size(surface.format)), y, cudaBoundaryModeZero);
    });
  }
};

__device__ __noinline__ inline void store_any(SurfaceView surface, WideStores stores) {
  stores.store(surface.format,
               [&](int x, uint4 words, int bytes) { write_any(surface, x, stores.y, stores.z, words, bytes); });
}

__device__ __forceinline__ void store_wide(const SurfaceView& surface, const WideStores& stores) {
  if (!with_common_format(surface, stores)) store_any(surface, stores);
}

/// Pixels past the edge are dropped.
__device__ __forceinline__ void store_run(const SurfaceView& surface, int3 at, const PixelRun& run) {
  if (at.x + pixels_per_thread <= surface.width) {
    store_wide(surface, {at.x, at.y, at.z, 1, run});
    return;
  }
#pragma unroll
  for (int index = 0; index < pixels_per_thread - 1; ++index)
    surface.store(at.x + index, at.y, at.z, run.colors[index]);
}

struct PixelTarget {
  explicit PixelTarget(const SurfaceView& view)
      : surface(view), texels_per_store(detail::texels_per_store(view.format)) {
    for (int index = 0; index < pixels_per_thread; ++index) offsets[index] = pixel_offset(index, texels_per_store);
  }

  SurfaceView surface;
  int texels_per_store;
  /// The host works these out, as the kernel is short of integer throughput.
  int offsets[pixels_per_thread]{};
};

template <int Rank, class F, class... Values>
__host__ __device__ __forceinline__ std::conditional_t<MakesRuns<F>, PixelRun, float4> color_at(
    int x, int y, int z, const F& functor, const Values&... values) {
  if constexpr (MakesRuns<F>) {
    return functor(x, y, values...);
  } else if constexpr (Rank == 2) {
    return to_color(functor(x, y, values...));
  } else {
    return to_color(functor(x, y, z, values...));
  }
}

template <int Rank, class F, class... Targets>
__global__ void __launch_bounds__(threads_per_block)
    pixel_kernel(PixelTarget target, const F functor, Targets... targets) {
  await_predecessors();
  const SurfaceView& surface = target.surface;
  const auto tile_x = static_cast<int>(blockIdx.x * pixel_tile_width);
  const auto y = static_cast<int>((blockIdx.y * pixel_tile_height) + threadIdx.y);
  const int z = Rank == 2 ? 0 : static_cast<int>(blockIdx.z);
  if (y >= surface.height) return;

  const auto lane = static_cast<int>(threadIdx.x);
  if constexpr (MakesRuns<F>) {
    const int x = tile_x + (lane * pixels_per_thread);
    if (x < surface.width) store_run(surface, {x, y, z}, color_at<Rank>(x, y, z, functor, current_value(targets)...));
  } else if (tile_x + pixel_tile_width <= surface.width) {
    WideStores stores{tile_x + (lane * target.texels_per_store), y, z, pixel_lanes, {}};
#pragma unroll
    for (int index = 0; index < pixels_per_thread; ++index) {
      const int x = stores.first_x + (index == 0 ? 0 : target.offsets[index]);
      stores.pixels.colors[index] = color_at<Rank>(x, y, z, functor, current_value(targets)...);
    }
    store_wide(surface, stores);
  } else {
#pragma unroll 1
    for (int x = tile_x + lane; x < surface.width; x += pixel_lanes)
      surface.store(x, y, z, color_at<Rank>(x, y, z, functor, current_value(targets)...));
  }
}

/// Encodes and stores a run of pixels in one row of a host image.
void store_on_host(const SurfaceView& surface, int3 first, std::span<const float4> colors);

template <int Rank>
struct PixelShape {
  using First = PixelTarget;
  static constexpr std::size_t coordinates = Rank;

  template <class F, class... Targets>
  static const void* kernel() {
    return reinterpret_cast<const void*>(pixel_kernel<Rank, F, Targets...>);
  }

  template <class F, class... Values>
  static void run_on_host(const PixelTarget& target, const F& functor, const Values&... values) {
    const Extent extent{target.surface.width, target.surface.height, target.surface.depth};
    parallel_for(extent.height * extent.depth, extent.width, [&](std::size_t begin, std::size_t end) {
      std::array<float4, 256> colors{};
      for (std::size_t row = begin; row < end; ++row) {
        const auto y = static_cast<int>(row % extent.height);
        const auto z = static_cast<int>(row / extent.height);
        for (std::size_t x = 0; x < extent.width; x += colors.size()) {
          const std::size_t count = std::min(colors.size(), extent.width - x);
          for (std::size_t i = 0; i < count; i += MakesRuns<F> ? pixels_per_thread : 1) {
            const auto made = color_at<Rank>(static_cast<int>(x + i), y, z, functor, values...);
            std::memcpy(&colors[i], &made, sizeof made);
          }
          store_on_host(target.surface, {static_cast<int>(x), y, z}, {colors.data(), count});
        }
      }
    });
  }
};

}  // namespace cugfx::detail
