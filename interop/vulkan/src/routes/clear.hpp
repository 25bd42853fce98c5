#pragma once

#include <cugfx/internal/storage.hpp>
#include <cugfx/internal/vulkan_objects.hpp>

#include "commands/queue.hpp"

namespace cugfx::vk {

/// Submits the zeroing of a new object, which leaves an image in its resting layout. Keep what it returns until that
/// is done.
std::unique_ptr<detail::Storage> clear(const Api& api, Queue& queue, const Object& object,
                                       const detail::Description& description);

/// Only puts a new image in its resting layout.
void give_layout(const Api& api, Queue& queue, const Object& object);

}  // namespace cugfx::vk
