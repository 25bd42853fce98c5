#pragma once

// Checks what cugfx plans for a graph against what is known of its passes. It needs no GPU.

#include "pass_pool.hpp"

namespace cugfx::test {

/// Passes that conflict must be ordered. Where all are plainly local, no others may be.
void expect_planned_order(const Graph& graph, std::span<const RandomPass> passes);
/// A Vulkan queue must turn away exactly the passes that hide something.
void expect_refusals(const Graph& graph, std::span<const RandomPass> passes);

}  // namespace cugfx::test
