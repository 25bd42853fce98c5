#pragma once

// Work on resources outside any graph.

#include <cugfx/internal/runner_state.hpp>

namespace cugfx::detail {

using DirectWork = std::function<void(Space, cudaStream_t)>;

/// Calls `work` in order with every runner that uses the claimed resources, having taken the shared ones from graphics.
/// With no stream, it also waits for the work to finish.
void work_directly(std::span<const Claim> claims, OptionalStream stream, const DirectWork& work);

/// Binds one pass and queues it, or runs it at once on the host. Call it only from within `work_directly`, which does
/// the ordering.
void launch_now(const std::shared_ptr<PassData>& pass, Space space, cudaStream_t stream);

}  // namespace cugfx::detail
