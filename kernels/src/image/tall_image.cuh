#pragma once

// Resampling counts the rows of all slices as those of one tall image.

#include <cugfx/shape.hpp>

namespace cugfx::kernels {

__host__ __device__ inline int least(int a, int b) { return a < b ? a : b; }

__host__ __device__ inline int tall_height(const ImageShape& image) { return image.height * image.depth; }

/// Gives the y and z of a row, where a slice has `height` of them.
__host__ __device__ __forceinline__ int2 place_of_row(int height, int row) {
  return row < height ? int2{row, 0} : int2{row % height, row / height};
}

__host__ __device__ __forceinline__ int2 place_of_row(const ImageShape& image, int row) {
  return place_of_row(image.height, row);
}

}  // namespace cugfx::kernels
