#pragma once

// Work on resources outside any graph.

#include <cugfx/internal/runner_state.hpp>

namespace cugfx::detail {

using DirectWork = std::function<void(Space, cudaStream_t)>;

/// Calls `work` with the resources in hand, in order with every runner that uses them. With no stream it waits.
void work_directly(std::span<const Claim> claims, OptionalStream stream, const DirectWork& work);

/// For use within `work_directly`.
void launch_now(const std::shared_ptr<PassData>& pass, Space space, cudaStream_t stream);

}  // namespace cugfx::detail
