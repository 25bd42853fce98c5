#pragma once

// The zeroing of shared memory that cugfx has just allocated.

#include <cugfx/internal/context_state.hpp>

namespace cugfx::detail {

/// Keeps the link in the session and calls `clear(storage)`. If that throws, the link ends when the GPU is done with
/// it.
std::shared_ptr<Allocation> adopt_cleared(ContextState& context, std::unique_ptr<SharedStorage> storage,
                                          const std::function<void(SharedStorage&)>& clear);

/// Whether CUDA can zero it, and saves more than a hand-over costs.
bool suits_cuda_clear(const ContextState& context, const Description& description, Route route);
/// Takes such memory from graphics, and gives it back zeroed.
void clear_with_cuda(ContextState& context, SharedStorage& storage, const Description& description);

}  // namespace cugfx::detail
