#pragma once

#include <cugfx/detail/chain.cuh>

#include "row_tiling.hpp"

namespace cugfx::detail {

/// An element, repeated far enough that a word can be read from any byte of the first.
template <std::size_t Capacity>
struct alignas(word_bytes) Pattern {
  unsigned char bytes[Capacity + word_bytes];
  unsigned period;
  /// 2^32 / period, rounded up, which turns the remainder of a small number into two multiplications.
  unsigned reciprocal;
};

/// Reads only the aligned 32-bit words that hold bytes `begin` to `end` of the sixteen at `address`.
__device__ __forceinline__ uint4 load_word(const std::byte* address, unsigned begin, unsigned end) {
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::size_t>(address) % word_bytes);
  if (skew == 0) return *reinterpret_cast<const uint4*>(address);
  const unsigned lead = skew % 4;
  unsigned parts[5];
#pragma unroll
  for (unsigned i = 0; i < 5; ++i) {
    const bool needed = (4 * i) + 4 > begin + lead && 4 * i < end + lead;
    parts[i] = needed ? reinterpret_cast<const unsigned*>(address - lead)[i] : 0;
  }
  const auto joined = [&](unsigned i) { return __funnelshift_r(parts[i], parts[i + 1], lead * 8); };
  return {joined(0), joined(1), joined(2), joined(3)};
}

/// Writes bytes `begin` to `end` of an aligned word.
__device__ __forceinline__ void store_word(std::byte* address, uint4 word, unsigned begin, unsigned end) {
  if (end - begin == word_bytes) {
    *reinterpret_cast<uint4*>(address) = word;
    return;
  }
  // In the largest aligned pieces, since each store is a request of its own to the cache.
#pragma unroll 1
  for (unsigned at = begin, size = 0; at < end; at += size) {
    size = min(1U << (__ffs(static_cast<int>(at | 8U)) - 1), 1U << (31 - __clz(static_cast<int>(end - at))));
    const uint2 half = at < 8 ? uint2{word.x, word.y} : uint2{word.z, word.w};
    const unsigned bits = ((at & 4U) == 0 ? half.x : half.y) >> (8 * (at % 4));
    if (size == 8) *reinterpret_cast<uint2*>(address + at) = half;
    if (size == 4) *reinterpret_cast<unsigned*>(address + at) = bits;
    if (size == 2) *reinterpret_cast<unsigned short*>(address + at) = static_cast<unsigned short>(bits);
    if (size == 1) address[at] = static_cast<std::byte>(bits);
  }
}

/// The byte in a row at which this block's tile starts, give or take the row's own misalignment.
__device__ __forceinline__ std::size_t tile_start(const Tiling& work) {
  return (std::size_t{blockIdx.x % work.tiles_across} << work.tile_width_log2) * word_bytes;
}

/// Writes this block's tile. `read(y, z, offset, begin, end)` gives the word for a place in a row, which may
/// start before the row does.
template <class Read>
__device__ __forceinline__ void write_tile(const Tiling& work, const Read& read) {
  const unsigned band = blockIdx.x / work.tiles_across;
  const unsigned z = band / work.tiles_down;
  const std::size_t first_row = std::size_t{band - (z * work.tiles_down)} << (tile_words_log2 - work.tile_width_log2);

  // All loads come before all stores, so that several are in flight.
  struct Piece {
    uint4 word;
    std::byte* target;
    unsigned begin;
    unsigned end;
  } pieces[words_per_thread] = {};
#pragma unroll
  for (unsigned i = 0; i < words_per_thread; ++i) {
    const unsigned item = threadIdx.x + (i * tile_threads);
    const std::size_t y = first_row + (item >> work.tile_width_log2);
    std::byte* row = work.destination.row(y, z);
    const unsigned within_tile = (item & ((1U << work.tile_width_log2) - 1)) * word_bytes;
    const auto offset =
        static_cast<std::ptrdiff_t>(tile_start(work) + within_tile - (reinterpret_cast<std::size_t>(row) % word_bytes));
    const std::ptrdiff_t left = static_cast<std::ptrdiff_t>(work.row_bytes) - offset;
    if (y >= work.rows || left <= 0) continue;
    const unsigned begin = offset < 0 ? static_cast<unsigned>(-offset) : 0;
    const unsigned end = left < word_bytes ? static_cast<unsigned>(left) : word_bytes;
    pieces[i] = {read(y, z, offset, begin, end), row + offset, begin, end};
  }
#pragma unroll
  for (const Piece& piece : pieces) {
    if (piece.end != 0) store_word(piece.target, piece.word, piece.begin, piece.end);
  }
}

static __global__ void __launch_bounds__(tile_threads) copy_rows(const __grid_constant__ Tiling work) {
  await_predecessors();
  if (work.slices == 0) return;
  write_tile(work, [&](std::size_t y, std::size_t z, std::ptrdiff_t offset, unsigned begin, unsigned end) {
    return load_word(work.source.row(y, z) + offset, begin, end);
  });
}

template <std::size_t Capacity>
__global__ void __launch_bounds__(tile_threads)
    fill_rows(const __grid_constant__ Tiling work, const __grid_constant__ Pattern<Capacity> pattern) {
  await_predecessors();
  if (work.slices == 0) return;
  const unsigned period = pattern.period;
  const std::size_t start = tile_start(work);
  // Far enough on that a word which starts before the row has a positive place too.
  const auto first_place = static_cast<unsigned>(start % period) + (word_bytes * period);
  write_tile(work,
             [&](std::size_t /*y*/, std::size_t /*z*/, std::ptrdiff_t offset, unsigned /*begin*/, unsigned /*end*/) {
               const unsigned place = first_place + static_cast<unsigned>(offset) - static_cast<unsigned>(start);
               const unsigned phase = place - (__umulhi(place, pattern.reciprocal) * period);
               return load_word(reinterpret_cast<const std::byte*>(pattern.bytes) + phase, 0, word_bytes);
             });
}

}  // namespace cugfx::detail
