#pragma once

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/surface_view.hpp>

namespace cugfx::detail {

/// A pass with enough blocks of this shape for the domain, where each covers `tile`.
std::shared_ptr<PassData> make_covering_pass(std::string name, const Domain& domain, Launch shape, Extent tile);

/// One side at least is an image, and the other may be a buffer.
std::shared_ptr<PassData> make_image_copy_pass(const RawSlice& destination, const RawSlice& source);

/// Queues the zeroing of a CUDA surface.
void clear_surface(const SurfaceView& surface, cudaStream_t stream);

}  // namespace cugfx::detail
