#pragma once

#include <cugfx/detail/chain.cuh>

#include "resource/row_tiling.hpp"

namespace cugfx::detail {

/// A fill's element, repeated far enough that a whole word can be read starting at any byte of the first copy.
template <std::size_t Capacity>
struct alignas(word_bytes) Pattern {
  unsigned char bytes[Capacity + word_bytes];
  unsigned period;
  /// This is 2^32 / period, rounded up. With it, the remainder of a small number takes two multiplications and no
  /// division.
  unsigned reciprocal;
};

/// Loads sixteen bytes from an address of any alignment. It reads only the aligned 32-bit words that hold them.
__device__ __forceinline__ uint4 load_word(const std::byte* address) {
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::size_t>(address) % word_bytes);
  if (skew == 0) return *reinterpret_cast<const uint4*>(address);
  const unsigned lead = skew % 4;
  const auto* aligned = reinterpret_cast<const unsigned*>(address - lead);
  const unsigned parts[] = {aligned[0], aligned[1], aligned[2], aligned[3], lead == 0 ? 0 : aligned[4]};
  const auto joined = [&](unsigned i) { return __funnelshift_r(parts[i], parts[i + 1], lead * 8); };
  return {joined(0), joined(1), joined(2), joined(3)};
}

/// A thread's share of its block's tile, which lies in one row so that the row is looked up once.
struct RowPart {
  __device__ explicit RowPart(const Tiling& work) : lanes(1U << work.lanes_log2), lane(threadIdx.x & (lanes - 1)) {
    const unsigned band = blockIdx.x / work.tiles_across;
    column = blockIdx.x - (band * work.tiles_across);
    z = band / work.tiles_down;
    y = ((std::size_t{band - (z * work.tiles_down)} * tile_threads) + threadIdx.x) >> work.lanes_log2;
  }

  [[nodiscard]] __device__ unsigned tile_bytes() const { return lanes * thread_bytes; }
  [[nodiscard]] __device__ std::size_t start() const { return std::size_t{column} * tile_bytes(); }

  /// The number of threads that take turns along the row.
  unsigned lanes;
  unsigned lane;
  unsigned column;
  unsigned z;
  std::size_t y;
};

/// `source(offset)` is the address of the bytes that go this far into the tile's part of the row.
template <class Source>
__device__ __forceinline__ void write_part(const Tiling& work, const RowPart& part, const Source& source) {
  if (part.y >= work.rows) return;
  std::byte* target = work.destination.row(part.y, part.z) + part.start();
  // Whole sectors are written fastest, but aligning to them leaves more odd bytes at the ends. A row with only a few
  // threads is therefore aligned to words.
  const unsigned below_boundary = (part.lanes < 16 ? word_bytes : sector_bytes) - 1;
  // Each tile is shifted to the next boundary, and the first takes the bytes before that too.
  const unsigned shift = -static_cast<unsigned>(reinterpret_cast<std::size_t>(target)) & below_boundary;
  const auto end = static_cast<unsigned>(min(work.row_bytes - part.start(), std::size_t{shift + part.tile_bytes()}));
  const unsigned first_word = min(shift, end);
  const unsigned tail = (end - first_word) & below_boundary;
  const unsigned head = part.column == 0 ? first_word : 0;

  // All loads come before all stores, so that several are in flight.
  const auto offset_of = [&](unsigned i) { return first_word + ((part.lane + (i * part.lanes)) * word_bytes); };
  uint4 words[words_per_thread];
#pragma unroll
  for (unsigned i = 0; i < words_per_thread; ++i) {
    if (offset_of(i) < end - tail) words[i] = load_word(source(offset_of(i)));
  }
  // Each thread takes one of the odd bytes, so that the accesses merge into one request to the cache.
#pragma unroll 1
  for (unsigned byte = part.lane; byte < head + tail; byte += part.lanes) {
    const unsigned offset = byte < head ? byte : end - tail + (byte - head);
    target[offset] = *source(offset);
  }
#pragma unroll
  for (unsigned i = 0; i < words_per_thread; ++i) {
    if (offset_of(i) < end - tail) *reinterpret_cast<uint4*>(target + offset_of(i)) = words[i];
  }
}

static __global__ void __launch_bounds__(tile_threads) copy_rows(const __grid_constant__ Tiling work) {
  await_predecessors();
  if (work.slices == 0) return;
  const RowPart part(work);
  const std::byte* source = work.source.row(part.y, part.z) + part.start();
  write_part(work, part, [&](unsigned offset) { return source + offset; });
}

template <std::size_t Capacity>
__global__ void __launch_bounds__(tile_threads)
    fill_rows(const __grid_constant__ Tiling work, const __grid_constant__ Pattern<Capacity> pattern) {
  await_predecessors();
  if (work.slices == 0) return;
  // The pattern is copied to shared memory, because parameters are slow to read at a different place in each thread.
  __shared__ alignas(word_bytes) unsigned repeated[sizeof pattern.bytes / 4];
#pragma unroll 1
  for (unsigned i = threadIdx.x; 4 * i < pattern.period + word_bytes; i += tile_threads)
    repeated[i] = reinterpret_cast<const unsigned*>(pattern.bytes)[i];
  const RowPart part(work);
  const auto remainder = [&](unsigned small) { return small - (__umulhi(small, pattern.reciprocal) * pattern.period); };
  const unsigned phase = part.column % pattern.period * remainder(part.tile_bytes()) % pattern.period;
  __syncthreads();
  write_part(work, part,
             [&](unsigned offset) { return reinterpret_cast<const std::byte*>(repeated) + remainder(phase + offset); });
}

}  // namespace cugfx::detail
