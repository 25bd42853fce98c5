#pragma once

#include <cugfx/surface_view.hpp>

namespace cugfx::detail {

/// Queues the zeroing of a CUDA surface.
void clear_surface(const SurfaceView& surface, cudaStream_t stream);

}  // namespace cugfx::detail
