#pragma once

// The zeroing of shared memory that cugfx has just allocated.

#include "session.hpp"

namespace cugfx::detail {

/// Keeps the link in the session and calls `clear(link)`. If that throws, the link ends when the GPU is done with it.
std::shared_ptr<Allocation> adopt_cleared(Session& session, std::unique_ptr<Link> link,
                                          const std::function<void(Link&)>& clear);

/// Whether CUDA can zero it, and saves more than a hand-over costs.
bool suits_cuda_clear(const Session& session, const Description& description, Route route);
/// Takes such memory from graphics, and gives it back zeroed.
void clear_with_cuda(Session& session, Link& link, const Description& description);

}  // namespace cugfx::detail
