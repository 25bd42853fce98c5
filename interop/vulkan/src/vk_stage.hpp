#pragma once

#include "objects.hpp"
#include "queue.hpp"
#include "staged_route.hpp"

namespace cugfx::vk {

/// Copies between `object`, which must outlive it, and a buffer.
std::unique_ptr<detail::HostStage> make_stage(const Api& api, Queue& queue, const Object& object,
                                              const detail::Description& description,
                                              std::shared_ptr<const Object> buffer);

/// Submits the zeroing of a new object, which leaves an image in its resting layout. Keep what it returns until that
/// is done.
std::unique_ptr<detail::Storage> clear(const Api& api, Queue& queue, const Object& object,
                                       const detail::Description& description);

}  // namespace cugfx::vk
