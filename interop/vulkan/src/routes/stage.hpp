#pragma once

#include <cugfx/internal/staged_route.hpp>
#include <cugfx/internal/vulkan_objects.hpp>

#include "commands/queue.hpp"

namespace cugfx::vk {

/// Makes a stage that copies between `object`, which must outlive it, and the buffer.
std::unique_ptr<detail::HostStage> make_stage(const Api& api, Queue& queue, const Object& object,
                                              const detail::Description& description,
                                              std::shared_ptr<const Object> buffer);

/// Records the copy of one piece between an object and a buffer. An image must be in the general layout.
void record_copy(const Api& api, VkCommandBuffer commands, const Object& object, bool volume,
                 const detail::Piece& piece, VkBuffer linear, detail::Toward toward);

}  // namespace cugfx::vk
