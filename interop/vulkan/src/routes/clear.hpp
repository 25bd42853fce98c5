#pragma once

#include <cugfx/internal/retire_queue.hpp>
#include <cugfx/internal/vulkan_objects.hpp>

#include "commands/queue.hpp"

namespace cugfx::vk {

/// Submits the zeroing of a new object, which leaves an image in its resting layout.
void clear(const Api& api, Queue& queue, detail::RetireQueue& retire_queue, const Object& object,
           const detail::Description& description);

/// Puts a new image in its resting layout without clearing it.
void give_layout(const Api& api, Queue& queue, const Object& object);

}  // namespace cugfx::vk
