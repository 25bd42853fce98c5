#pragma once

// Writes the numbers of a tensor, with the widest stores that its type and strides allow.

#include "base/run_pass.cuh"
#include "tensor/tensor_elements.cuh"

namespace cugfx::kernels {

/// Stores three or four quads that lie one after another. A GPU takes as long for a narrow store as for a wide one, so
/// neighbours share one where they are aligned for it.
template <class T>
__host__ __device__ __forceinline__ void store_quads(Quad<T>* place, const Quad<T> (&quads)[4], int count) {
  using Single = std::conditional_t<sizeof(T) == 1, unsigned, unsigned long long>;
  using Pair = std::conditional_t<sizeof(T) == 1, uint2, ulonglong2>;
  Single words[4];
  memcpy(words, quads, sizeof words);
  auto* first = reinterpret_cast<Single*>(place);
  const bool starts_a_pair = reinterpret_cast<std::uintptr_t>(place) % sizeof(Pair) == 0;
  const auto store_pair = [](Single* at, Single low, Single high) {
#ifdef __CUDA_ARCH__
    __stwb(reinterpret_cast<Pair*>(at), Pair{low, high});
#else
    memcpy(at, std::array{low, high}.data(), sizeof(Pair));
#endif
  };
  store_pair(starts_a_pair ? first : first + 1, starts_a_pair ? words[0] : words[1],
             starts_a_pair ? words[1] : words[2]);
  if (count == 4 && starts_a_pair) return store_pair(first + 2, words[2], words[3]);
  place[starts_a_pair ? 2 : 0] = starts_a_pair ? quads[2] : quads[0];
  if (count == 4) place[3] = quads[3];
}

/// Where a thread stores its numbers one by one, counted in elements from the tensor's first.
struct NumberPlaces {
  std::ptrdiff_t first;
  std::ptrdiff_t pixel_step;
  std::ptrdiff_t channel_step;
};

/// A store of single numbers is several times slower unless neighbouring threads have neighbouring numbers. So the
/// threads of a warp, which together have all the runs of one tile, trade their numbers. Each gets a column of the
/// tile's memory, in every second row. `run` must be in the order of memory, and so be packed if `is_packed`.
__device__ __forceinline__ NumberPlaces trade_numbers(const StridedOutput& tensor, int x, int y, bool is_packed,
                                                      RunValues& run) {
  constexpr int stripes = 4;
  __shared__ float4 tiles[detail::threads_per_block / 32][stripes][warp_tile.y][warp_tile.x / four];
  auto& tile = tiles[threadIdx.y / 2];
  const int2 own{(x % warp_tile.x) / four, y % warp_tile.y};
  CUGFX_UNROLLED
  for (int index = 0; index < stripes; ++index) {
    const int quad = is_packed ? (own.x * tensor.channels) + index : (index * four) + own.x;
    const float (&v)[four] = run.values[index];
    if (index < tensor.channels) tile[quad / four][own.y][quad % four] = {v[0], v[1], v[2], v[3]};
  }
  __syncwarp();
  const auto column = static_cast<int>(threadIdx.x);
  const auto top = static_cast<int>(threadIdx.y % 2);
  CUGFX_UNROLLED
  for (int number = 0; number < stripes * four; ++number) {
    if (const int index = number / four; index < tensor.channels)
      run.values[index][number % four] = reinterpret_cast<float*>(tile[index][top + (2 * (number % four))])[column];
  }
  return {((x - (own.x * four)) * tensor.x_step) + ((y - own.y + top) * tensor.y_step) +
              (column * (is_packed ? 1 : tensor.x_step)),
          2 * tensor.y_step, is_packed ? warp_tile.x : tensor.channel_step};
}

/// Stores a run that `find_quads` has accepted.
template <class T>
__host__ __device__ __forceinline__ void write_quads(const StridedOutput& tensor, T* first, std::ptrdiff_t step,
                                                     const RunValues& packed) {
  const auto quad = [&](int index) CUGFX_IN_LINE {
    const float (&v)[four] = packed.values[index];
    return Quad<T>{{to_element<T>(v[0]), to_element<T>(v[1]), to_element<T>(v[2]), to_element<T>(v[3])}};
  };
  if constexpr (sizeof(T) <= 2) {
    if (tensor.x_step >= 3)
      return store_quads<T>(reinterpret_cast<Quad<T>*>(first), {quad(0), quad(1), quad(2), quad(3)}, tensor.channels);
  }
  CUGFX_UNROLLED
  for (int index = 0; index < 4; ++index) {
    if (index < tensor.channels) *reinterpret_cast<Quad<T>*>(first + (index * step)) = quad(index);
  }
}

/// Pixels that lie outside `image` are dropped.
__host__ __device__ __forceinline__ void write_values(const StridedOutput& tensor, int x, int y,
                                                      const ImageShape& image, RunValues run) {
  const bool is_packed = has_packed_rows(tensor);
  RunValues packed = run;
  if (is_packed)
    for_packed_numbers(tensor.channels, [&](int channel, int pixel, int quad, int place) {
      packed.values[quad][place] = run.values[channel][pixel];
    });
  bool has_quads = false;
  with_type_of(tensor.element, [&]<class T>(T /*type*/) CUGFX_IN_LINE {
    std::ptrdiff_t step = 0;
    has_quads = find_quads<T>(tensor, step);
    if (has_quads && x + four <= image.width) write_quads(tensor, pixel_at<T>(tensor, x, y), step, packed);
  });
  if (has_quads && x + four <= image.width) return;

  NumberPlaces places{(x * tensor.x_step) + (y * tensor.y_step), tensor.x_step, tensor.channel_step};
#ifdef __CUDA_ARCH__
  if (!has_quads && warp_has_whole_tile(x, y, image)) {
    places = trade_numbers(tensor, x, y, is_packed, packed);
    run = packed;
  }
#endif
  with_type_of(tensor.element, [&]<class T>(T /*type*/) CUGFX_IN_LINE {
    T* first = static_cast<T*>(tensor.data) + places.first;
    CUGFX_UNROLLED
    for (int number = 0; number < 4 * four; ++number) {
      const int channel = number / four;
      const int pixel = number % four;
      if (channel < tensor.channels && x + pixel < image.width)
        first[(pixel * places.pixel_step) + (channel * places.channel_step)] =
            to_element<T>(run.values[channel][pixel]);
    }
  });
}

}  // namespace cugfx::kernels
