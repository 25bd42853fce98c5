#pragma once

// `Graph::for_each_pixel`, on the device and on the host.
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

/// A pass with the image's surface as its first argument.
std::shared_ptr<PassData> make_pixel_pass(const Image& image);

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
__host__ __device__ constexpr int pixel_offset(int index, int texels_per_store) {
  return (index / texels_per_store * texels_per_store * pixel_lanes) + (index % texels_per_store);
}

struct WideStores {
  cudaSurfaceObject_t surface;
  int first_x;
  int y;
  float4 colors[pixels_per_thread];

  template <Format Stored>
  __device__ __forceinline__ void operator()() const {
    constexpr int size = format_info(Stored).texel_size();
    constexpr int texels_per_store = wide_store_bytes / size;
#pragma unroll
    for (int first = 0; first < pixels_per_thread; first += texels_per_store) {
      const auto texel = [&](int index) { return encode(Stored, colors[first + index]); };
      const uint4 words = [&]() -> uint4 {
        if constexpr (texels_per_store == 4)
          return {texel(0).x, texel(1).x, texel(2).x, texel(3).x};
        else if constexpr (texels_per_store == 2)
          return {texel(0).x, texel(0).y, texel(1).x, texel(1).y};
        else
          return texel(0);
      }();
      surf2Dwrite(words, surface, (first_x + pixel_offset(first, texels_per_store)) * size, y, cudaBoundaryModeZero);
    }
  }
};

struct PixelTarget {
  SurfaceView surface;
  int texels_per_store;
  /// From `pixel_offset`. The host works them out, as the kernel is short of integer throughput.
  int offsets[pixels_per_thread];
};

template <class F, class... Targets>
__global__ void __launch_bounds__(threads_per_block)
    pixel_kernel(PixelTarget target, const F functor, Targets... targets) {
  await_predecessors();
  const SurfaceView& surface = target.surface;
  const auto tile_x = static_cast<int>(blockIdx.x * pixel_tile_width);
  const auto y = static_cast<int>((blockIdx.y * pixel_tile_height) + threadIdx.y);
  if (y >= surface.height) return;

  if (tile_x + pixel_tile_width <= surface.width) {
    const int first_x = tile_x + (static_cast<int>(threadIdx.x) * target.texels_per_store);
    WideStores stores{surface.handle, first_x, y, {}};
#pragma unroll
    for (int index = 0; index < pixels_per_thread; ++index) {
      const int x = first_x + (index == 0 ? 0 : target.offsets[index]);
      stores.colors[index] = to_color(functor(x, y, current_value(targets)...));
    }
    with_format(surface.format, stores);
    return;
  }
#pragma unroll 1
  for (int x = tile_x + static_cast<int>(threadIdx.x); x < surface.width; x += pixel_lanes) {
    surface.store(x, y, to_color(functor(x, y, current_value(targets)...)));
  }
}

/// Encodes and stores a run of pixels in one row of a host image.
void store_on_host(const SurfaceView& surface, int x, int y, std::span<const float4> colors);

struct PixelShape {
  using First = PixelTarget;
  static constexpr std::size_t coordinates = 2;

  template <class F, class... Targets>
  static const void* kernel() {
    return reinterpret_cast<const void*>(pixel_kernel<F, Targets...>);
  }

  template <class F, class... Values>
  static void run_on_host(const PixelTarget& target, const F& functor, const Values&... values) {
    const Extent extent{target.surface.width, target.surface.height};
    parallel_for(extent.height, extent.width, [&](std::size_t begin, std::size_t end) {
      std::array<float4, 256> colors{};
      for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
        for (std::size_t x = 0; x < extent.width; x += colors.size()) {
          const std::size_t count = std::min(colors.size(), extent.width - x);
          for (std::size_t i = 0; i < count; ++i) colors[i] = to_color(functor(static_cast<int>(x + i), y, values...));
          store_on_host(target.surface, static_cast<int>(x), y, {colors.data(), count});
        }
      }
    });
  }
};

}  // namespace cugfx::detail
