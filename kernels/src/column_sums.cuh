#pragma once

// The first half of resampling: weighted sums down four neighbouring columns. A GPU takes as long to load one texel as
// sixteen bytes of them, so the four share wide loads.

#include "filter_axis.cuh"

namespace cugfx::kernels {

inline constexpr int four = detail::pixels_per_thread;

struct FourTexels {
  Texel texels[four];
};

/// Loads four neighbouring texels of a row. `x` must be a multiple of four.
__host__ __device__ __forceinline__ FourTexels load_four(const ConstSurfaceView& view, int x, int y, int z) {
#ifdef __CUDA_ARCH__
  const auto size = static_cast<int>(texel_size(view.format));
  if (view.flat() && x + 4 <= view.width && (size == 4 || size == 8)) {
    const auto a = surf2Dread<uint4>(view.handle, x * size, y, cudaBoundaryModeZero);
    if (size == 4) return {{{a.x, 0, 0, 0}, {a.y, 0, 0, 0}, {a.z, 0, 0, 0}, {a.w, 0, 0, 0}}};
    const auto b = surf2Dread<uint4>(view.handle, (x + 2) * size, y, cudaBoundaryModeZero);
    return {{{a.x, a.y, 0, 0}, {a.z, a.w, 0, 0}, {b.x, b.y, 0, 0}, {b.z, b.w, 0, 0}}};
  }
#endif
  return {{view.load_texel(x, y, z), view.load_texel(x + 1, y, z), view.load_texel(x + 2, y, z),
           view.load_texel(x + 3, y, z)}};
}

/// Adds the rows of one slice to `sums`.
struct AddRows {
  const FilterAxis& down;
  Footprint rows;
  int x;
  int z;
  detail::PixelRun& sums;

  __host__ __device__ __forceinline__ void operator()(const ConstSurfaceView& view) const {
    add(view, detail::texels_per_store(view.format));
  }

  /// The loads of `at_once` rows, four at most, are in flight together.
  __host__ __device__ __forceinline__ void add(const ConstSurfaceView& view, int at_once) const {
    CUGFX_ROLLED
    for (int y = rows.first; y <= rows.last; y += at_once) {
      const auto wanted = [&](int row) { return row == 0 || (row < at_once && y + row <= rows.last); };
      FourTexels loaded[4] = {};
      for (int row = 0; row < 4; ++row) {
        if (wanted(row)) loaded[row] = load_four(view, x, y + row, z);
      }
      for (int row = 0; row < 4; ++row) {
        if (!wanted(row)) break;
        const float weight = down.weight(rows, y + row);
        for (int column = 0; column < four; ++column)
          detail::accumulate(sums.colors[column], decode(view.format, loaded[row].texels[column]), weight);
      }
    }
  }
};

struct Columns {
  ConstSurfaceView texels;
  FilterAxis down;
  FilterAxis deep;

  [[nodiscard]] __host__ __device__ __forceinline__ detail::PixelRun sums(int x, Footprint rows,
                                                                          const Footprint& slices) const;
};

CUGFX_OUT_OF_LINE detail::PixelRun sums_of_any(Columns columns, int x, Footprint rows, Footprint slices) {
  detail::PixelRun sums{};
  const float scale = rows.scale;
  CUGFX_ROLLED
  for (int z = slices.first; z <= slices.last; ++z) {
    rows.scale = scale * columns.deep.weight(slices, z);
    AddRows{columns.down, rows, x, z, sums}.add(columns.texels, 1);
  }
  return sums;
}

__host__ __device__ __forceinline__ detail::PixelRun Columns::sums(int x, Footprint rows,
                                                                   const Footprint& slices) const {
  detail::PixelRun sums{};
  if (detail::with_common_format(texels, AddRows{down, rows, x, 0, sums})) return sums;
  return sums_of_any(*this, x, rows, slices);
}

}  // namespace cugfx::kernels
