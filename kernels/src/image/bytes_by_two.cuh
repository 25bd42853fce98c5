#pragma once

// Halves or doubles an image of four bytes a texel, as between 4K and 1080p. The tent's weights are then always 1 and
// 3, so one multiplication of whole numbers weighs two channels, and a thread needs no shared memory.

#include "base/run_pass.cuh"
#include "image/tall_image.cuh"

namespace cugfx::kernels {

/// The weighted sums of four channels, each in 16 bits.
struct ByteSums {
  __host__ __device__ static ByteSums of(unsigned texel) {
    return {texel & 0x00ff00ffU, detail::pick_bytes(texel, 0, 0x4341)};
  }

  __host__ __device__ void add(ByteSums other, unsigned weight) {
    even += other.even * weight;
    odd += other.odd * weight;
  }

  /// `total` is the sum of the weights, which must divide 256.
  [[nodiscard]] __host__ __device__ unsigned mean(unsigned total) const {
    constexpr unsigned halves = 0x00800080;
    return detail::pick_bytes((even * (256 / total)) + halves, (odd * (256 / total)) + halves, 0x7351);
  }

  unsigned even = 0;
  unsigned odd = 0;
};

/// Does what `ByteSums::mean` does for any total.
CUGFX_OUT_OF_LINE unsigned mean_of_any(ByteSums sums, unsigned total) {
  const uint4 words{detail::join_halves(sums.even, sums.odd), detail::pick_bytes(sums.even, sums.odd, 0x7632)};
  return detail::pack_unorm8(detail::unpack_shorts(words, 1 / (255 * static_cast<float>(total))));
}

/// A row past the edge is dropped.
__host__ __device__ __forceinline__ void store_four_words(const SurfaceView& image, int x, int y,
                                                          const unsigned (&words)[four]) {
#ifdef __CUDA_ARCH__
  detail::write_bytes(image, x, y, 0, {words[0], words[1], words[2], words[3]}, sizeof words);
#else
  for (int column = 0; column < four; ++column) image.store_texel(x + column, y, {words[column]});
#endif
}

/// Each of these two makes a run of four pixels, in `rows` neighbouring rows.
struct HalveBytes {
  static constexpr int rows = 2;
  /// This leaves registers for most of the loads to be in flight together.
  static constexpr int blocks_at_a_time = 4;

  using Line = unsigned[(2 * four) + 2];

  __host__ __device__ static unsigned weight(int tap) { return tap == 0 || tap == 3 ? 1 : 3; }

  /// Loads the texels of one source row that count towards the run at x.
  __host__ __device__ __forceinline__ static void load(Line& line, const ConstSurfaceView& from, int x, int y) {
    line[0] = from.load_texel((2 * x) - 1, y).x;
    for (int half = 0; half < 2; ++half) {
      const FourTexels run = load_four(from, (2 * x) + (four * half), y, 0);
      for (int column = 0; column < four; ++column) line[1 + (four * half) + column] = run.texels[column].x;
    }
    line[(2 * four) + 1] = from.load_texel(2 * (x + four), y).x;
  }

  /// Texels outside the image read as zeros, so at an edge they only have to be left out of the total weight.
  __host__ __device__ __forceinline__ static void store(const ByteSums (&sums)[four], const SurfaceView& to, int x,
                                                        int y) {
    const auto total = [](int pixel, int pixels) { return 8U - (pixel == 0 ? 1 : 0) - (pixel + 1 == pixels ? 1 : 0); };
    unsigned words[four];
    for (int column = 0; column < four; ++column) words[column] = sums[column].mean(64);
    if (x == 0 || y == 0 || x + four == to.width || y + 1 == to.height) {
      CUGFX_UNROLLED
      for (int column = 0; column < four; ++column) {
        const unsigned own = total(x + column, to.width) * total(y, to.height);
        if (own != 64) words[column] = mean_of_any(sums[column], own);
      }
    }
    store_four_words(to, x, y, words);
  }

  __host__ __device__ __forceinline__ void operator()(int x, int y, const SurfaceView& to,
                                                      const ConstSurfaceView& from) const {
    Line lines[(2 * rows) + 2];
    CUGFX_UNROLLED
    for (int row = 0; row < (2 * rows) + 2; ++row) load(lines[row], from, x, (2 * y) - 1 + row);
    ByteSums sums[rows][four];
    CUGFX_UNROLLED
    for (int row = 0; row < (2 * rows) + 2; ++row) {
      CUGFX_UNROLLED
      for (int column = 0; column < four; ++column) {
        ByteSums across;
        for (int tap = 0; tap < 4; ++tap) across.add(ByteSums::of(lines[row][(2 * column) + tap]), weight(tap));
        for (int made = 0; made < rows; ++made) {
          if (const int tap = row - (2 * made); tap >= 0 && tap < 4) sums[made][column].add(across, weight(tap));
        }
      }
    }
    CUGFX_UNROLLED
    for (int made = 0; made < rows; ++made) store(sums[made], to, x, y + made);
  }
};

struct DoubleBytes {
  static constexpr int rows = 1;
  static constexpr int blocks_at_a_time = 6;

  __host__ __device__ __forceinline__ void operator()(int x, int y, const SurfaceView& to,
                                                      const ConstSurfaceView& from) const {
    const auto held = [](int index, int length) { return index < 0 ? 0 : least(index, length - 1); };
    const int near = y >> 1;
    const int far = held((y & 1) == 0 ? near - 1 : near + 1, from.height);
    ByteSums down[4];
    CUGFX_UNROLLED
    for (int column = 0; column < 4; ++column) {
      const int source_x = column == 0 || column == 3 ? held((x >> 1) - 1 + column, from.width) : (x >> 1) - 1 + column;
      down[column] = ByteSums::of(from.load_texel(source_x, far).x);
      down[column].add(ByteSums::of(from.load_texel(source_x, near).x), 3);
    }
    unsigned words[four];
    CUGFX_UNROLLED
    for (int column = 0; column < four; ++column) {
      const int nearest = 1 + (column / 2);
      ByteSums sum = down[column % 2 == 0 ? nearest - 1 : nearest + 1];
      sum.add(down[nearest], 3);
      words[column] = sum.mean(16);
    }
    store_four_words(to, x, y, words);
  }
};

}  // namespace cugfx::kernels
