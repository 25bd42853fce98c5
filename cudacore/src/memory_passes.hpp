#pragma once

#include <cugfx/detail/raw_slice.hpp>

namespace cugfx::detail {

/// The regions have equal extents and do not overlap.
void copy_on_host(const Region& destination, const Region& source);
/// Queued on the stream in CUDA's space.
void copy_now(const Region& destination, const Region& source, Space space, cudaStream_t stream);

void require_same_extent(const RawSlice& destination, const RawSlice& source);

}  // namespace cugfx::detail
