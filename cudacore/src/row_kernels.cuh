#pragma once

#include <cugfx/detail/builtin_passes.hpp>
#include <cugfx/detail/chain.cuh>

#include "row_tiling.hpp"

namespace cugfx::detail {

/// An element, repeated far enough that a word can be read from any byte of the first.
struct alignas(word_bytes) Pattern {
  unsigned char bytes[max_fill_element_size + word_bytes];
  unsigned period;
};

/// Reads only the aligned 32-bit words that hold the sixteen bytes.
__device__ __forceinline__ uint4 load_word(const void* address) {
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::size_t>(address) % word_bytes);
  if (skew == 0) return *static_cast<const uint4*>(address);
  const auto* parts = reinterpret_cast<const unsigned*>(static_cast<const std::byte*>(address) - (skew % 4));
  const unsigned shift = skew % 4 * 8;
  const unsigned last = shift == 0 ? 0 : parts[4];
  return {__funnelshift_r(parts[0], parts[1], shift), __funnelshift_r(parts[1], parts[2], shift),
          __funnelshift_r(parts[2], parts[3], shift), __funnelshift_r(parts[3], last, shift)};
}

/// Writes this block's tile. `source_of(y, z, offset)` gives the address of the bytes for that place in a row.
template <class SourceOf>
__device__ __forceinline__ void write_tile(const Tiling& work, const SourceOf& source_of) {
  if (work.slices == 0) return;
  const unsigned band = blockIdx.x / work.tiles_across;
  const unsigned z = band / work.tiles_down;
  const std::size_t first_word = std::size_t{blockIdx.x - (band * work.tiles_across)} << work.tile_width_log2;
  const std::size_t first_row = std::size_t{band - (z * work.tiles_down)} << (tile_words_log2 - work.tile_width_log2);
  const auto row_bytes = static_cast<std::ptrdiff_t>(work.row_bytes);

  // All loads come before all stores, so that several are in flight.
  uint4 words[words_per_thread];
  std::byte* targets[words_per_thread] = {};
#pragma unroll
  for (unsigned i = 0; i < words_per_thread; ++i) {
    const unsigned item = threadIdx.x + (i * tile_threads);
    const std::size_t y = first_row + (item >> work.tile_width_log2);
    if (y >= work.rows) continue;
    std::byte* row = work.destination.row(y, z);
    const std::size_t word = first_word + (item & ((1U << work.tile_width_log2) - 1));
    const auto offset =
        static_cast<std::ptrdiff_t>((word * word_bytes) - (reinterpret_cast<std::size_t>(row) % word_bytes));
    if (offset >= 0 && offset + word_bytes <= row_bytes) {
      words[i] = load_word(source_of(y, z, static_cast<std::size_t>(offset)));
      targets[i] = row + offset;
      continue;
    }
    const std::ptrdiff_t begin = offset < 0 ? 0 : offset;
    const std::ptrdiff_t end = offset + word_bytes < row_bytes ? offset + word_bytes : row_bytes;
    if (begin >= end) continue;
    const auto* bytes = static_cast<const std::byte*>(source_of(y, z, static_cast<std::size_t>(begin)));
#pragma unroll 1
    for (std::ptrdiff_t at = begin; at < end; ++at) row[at] = bytes[at - begin];
  }
#pragma unroll
  for (unsigned i = 0; i < words_per_thread; ++i) {
    if (targets[i] != nullptr) *reinterpret_cast<uint4*>(targets[i]) = words[i];
  }
}

static __global__ void __launch_bounds__(tile_threads) copy_rows(const __grid_constant__ Tiling work) {
  await_predecessors();
  write_tile(work, [&](std::size_t y, std::size_t z, std::size_t offset) -> const void* {
    return work.source.row(y, z) + offset;
  });
}

static __global__ void __launch_bounds__(tile_threads)
    fill_rows(const __grid_constant__ Tiling work, const __grid_constant__ Pattern pattern) {
  await_predecessors();
  const bool power_of_two = (pattern.period & (pattern.period - 1)) == 0;
  write_tile(work, [&](std::size_t /*y*/, std::size_t /*z*/, std::size_t offset) -> const void* {
    return pattern.bytes + (power_of_two ? offset & (pattern.period - 1) : offset % pattern.period);
  });
}

}  // namespace cugfx::detail
