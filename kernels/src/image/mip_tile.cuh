#pragma once

// A block makes its tile of several mip levels, each from the one before, which it keeps in shared memory.
//
// A pixel of a level with an odd size also covers part of its neighbour's texels. A block then works out a margin
// beyond its own tile, and stores only the tile. So no block needs what another has written.

#include <cugfx/detail/filtering.hpp>

#include "base/block_steps.cuh"
#include "base/small_divisor.hpp"
#include "base/texel_runs.cuh"

namespace cugfx::kernels {

inline constexpr int most_levels_in_a_pass = 6;
/// A tile of the first level that a pass makes has at most this many pixels, margin included.
inline constexpr int most_tile_pixels = 1600;

struct MipLevel {
  SurfaceView image;
  /// These are the size of a tile, and its size with the margin. The last tile on each axis stores its margin too.
  int3 tile;
  int3 span;
  SmallDivisor by_width;
  SmallDivisor by_height;
  /// These are the reciprocals of the image's sides.
  float3 units;
  /// The tile starts here in shared memory, if a later level needs it.
  int kept_at;
};

struct MipJob {
  /// The first is the source, which has no tiles.
  MipLevel levels[most_levels_in_a_pass + 1];
  int count;
  int3 tiles;
  /// This is true if the first two levels halve the source exactly, across and down. A thread then makes a pixel of the
  /// second together with its four of the first, which saves most of the work with shared memory.
  bool quarters;
  int kept_pixels;
};

/// The texels that a pixel covers on one axis, and the share that each has in it.
struct Coverage {
  /// `unit` is 1 / `texels`.
  __host__ __device__ Coverage(int pixel, int pixels, int texels, float unit)
      : first(texels == pixels ? pixel : 2 * pixel), count(texels == pixels ? 1 : 2 + (texels & 1)) {
    const float each = count == 1 ? 1 : 0.5f;
    weights[0] = weights[1] = weights[2] = each;
    if (count < 3) return;

    weights[0] = static_cast<float>(pixels - pixel) * unit;
    weights[1] = static_cast<float>(pixels) * unit;
    weights[2] = static_cast<float>(pixel + 1) * unit;
  }

  int first;
  int count;
  float weights[3];
};

/// Each level has at most half as many pixels as the one before.
inline constexpr int most_kept_pixels = 2 * most_tile_pixels;

/// One block's part in making one level. `Known` says what is known of the images, as in `known_images.cuh`.
template <class Known>
class MipTile {
 public:
  __host__ __device__ __forceinline__ MipTile(const MipJob& job, int level, int3 tile, float4* memory)
      : job_(job),
        above_(job.levels[level - 1]),
        made_(job.levels[level]),
        level_(level),
        tile_(tile),
        memory_(memory) {}

  __host__ __device__ __forceinline__ void make_from_image(int thread) const {
    const SurfaceView source = image_of(above_);
    make_pixels(thread, [&](int x, int y, int z) CUGFX_IN_LINE { return source.load(x, y, z); });
  }

  __host__ __device__ __forceinline__ void make_from_memory(int thread) const {
    const int3 corner = corner_in(above_);
    const int3 span = above_.span;
    make_pixels(thread, [&](int x, int y, int z) CUGFX_IN_LINE {
      return kept(above_, ((((z - corner.z) * span.y) + y - corner.y) * span.x) + x - corner.x);
    });
  }

  /// Makes this level and the one above it. That needs no weights, and has many wide loads in flight at once.
  __host__ __device__ __forceinline__ void make_quarters(int thread) const {
    const SurfaceView source = image_of(job_.levels[0]);
    const Format format = source.format;
    // A texel of unknown size takes the registers of the largest.
    constexpr int rows_at_once = std::is_same_v<Known, detail::AnyImages> ? 2 : 4;
    for_pixels(thread, [&](int index, int3 place, bool is_own) CUGFX_IN_LINE {
      FourTexels rows[rows_at_once];
      float4 quarter{};
      CUGFX_UNROLLED
      for (int row = 0; row < 2; ++row) {
        CUGFX_UNROLLED
        for (int next = 0; next < rows_at_once; ++next) {
          if (2 * row % rows_at_once == 0)
            rows[next] = load_four(source, 4 * place.x, (4 * place.y) + (2 * row) + next, place.z);
        }
        Texel pair[2];
        CUGFX_UNROLLED
        for (int column = 0; column < 2; ++column) {
          float4 mean{};
          CUGFX_UNROLLED
          for (int tap = 0; tap < 4; ++tap)
            detail::accumulate(
                mean, decode(format, rows[((2 * row) + (tap / 2)) % rows_at_once].texels[(2 * column) + (tap % 2)]),
                0.25f);
          pair[column] = encode(format, mean);
          detail::accumulate(quarter, decode(format, pair[column]), 0.25f);
        }
        if (is_own) store_two(image_of(above_), 2 * place.x, (2 * place.y) + row, place.z, pair[0], pair[1]);
      }
      finish(index, place, is_own, quarter);
    });
  }

 private:
  __host__ __device__ __forceinline__ static SurfaceView image_of(const MipLevel& level) {
    return Known::shown(level.image);
  }
  /// Where the compiler knows this, it leaves out all that concerns slices.
  [[nodiscard]] __host__ __device__ __forceinline__ bool is_flat() const { return image_of(made_).flat(); }

  [[nodiscard]] __host__ __device__ int3 corner_in(const MipLevel& level) const {
    return {tile_.x * level.tile.x, tile_.y * level.tile.y, is_flat() ? 0 : tile_.z * level.tile.z};
  }

  /// The pixels are shuffled within each eight, which spreads neighbouring threads over the banks of shared memory.
  [[nodiscard]] __host__ __device__ float4& kept(const MipLevel& level, int index) const {
    return memory_[level.kept_at + (index ^ ((index >> 3) & 3))];
  }

  /// The next level is made from what the image holds, as it would be by a pass of its own.
  __host__ __device__ __forceinline__ void finish(int index, int3 place, bool is_own, float4 color) const {
    const SurfaceView image = image_of(made_);
    const Texel texel = encode(image.format, color);
    if (is_own) image.store_texel(place.x, place.y, place.z, texel);
    if (level_ < job_.count) kept(made_, index) = decode(image.format, texel);
  }

  /// Calls `make(index, place, is_own)` for each of the pixels that lie in the image.
  template <class Make>
  __host__ __device__ __forceinline__ void for_pixels(int thread, const Make& make) const {
    const int3 corner = corner_in(made_);
    const int3 span = made_.span;
    CUGFX_ROLLED
    for (int index = thread; index < span.x * span.y * span.z; index += static_cast<int>(detail::threads_per_block)) {
      const int row = made_.by_width.into(index);
      const int z = is_flat() ? 0 : made_.by_height.into(row);
      const int3 at{index - (row * span.x), row - (z * span.y), z};
      const int3 place{corner.x + at.x, corner.y + at.y, corner.z + at.z};
      if (!made_.image.contains(place.x, place.y, place.z)) continue;
      make(index, place,
           (at.x < made_.tile.x || tile_.x + 1 == job_.tiles.x) &&
               (at.y < made_.tile.y || tile_.y + 1 == job_.tiles.y) &&
               (is_flat() || at.z < made_.tile.z || tile_.z + 1 == job_.tiles.z));
    }
  }

  template <class Load>
  __host__ __device__ __forceinline__ void make_pixels(int thread, const Load& load) const {
    const SurfaceView& image = made_.image;
    for_pixels(thread, [&](int index, int3 place, bool is_own) CUGFX_IN_LINE {
      const Coverage across(place.x, image.width, above_.image.width, above_.units.x);
      const Coverage down(place.y, image.height, above_.image.height, above_.units.y);
      const Coverage deep =
          is_flat() ? Coverage(0, 1, 1, 1) : Coverage(place.z, image.depth, above_.image.depth, above_.units.z);
      float4 sum{};
      CUGFX_ROLLED
      for (int k = 0; k < deep.count; ++k) {
        float of_slice = k == 1 ? deep.weights[1] : deep.weights[0];
        if (k == 2) of_slice = deep.weights[2];
        CUGFX_UNROLLED
        for (int j = 0; j < 3; ++j) {
          CUGFX_UNROLLED
          for (int i = 0; i < 3; ++i) {
            if (i < across.count && j < down.count)
              detail::accumulate(sum, load(across.first + i, down.first + j, deep.first + k),
                                 sum_scale * of_slice * down.weights[j] * across.weights[i]);
          }
        }
      }
      finish(index, place, is_own, at_full_size(sum));
    });
  }

  const MipJob& job_;
  const MipLevel& above_;
  const MipLevel& made_;
  int level_;
  int3 tile_;
  float4* memory_;
};

template <class Known>
__host__ __device__ __forceinline__ void make_levels(const MipJob& job, int3 tile, float4* memory) {
  using Tile = MipTile<Known>;
  with_all_threads([&](int thread) CUGFX_IN_LINE {
    job.quarters ? Tile(job, 2, tile, memory).make_quarters(thread)
                 : Tile(job, 1, tile, memory).make_from_image(thread);
  });
  CUGFX_ROLLED
  for (int level = job.quarters ? 3 : 2; level <= job.count; ++level)
    with_all_threads([&](int thread) CUGFX_IN_LINE { Tile(job, level, tile, memory).make_from_memory(thread); });
}

}  // namespace cugfx::kernels
