#pragma once

#include <cugfx/internal/staged_route.hpp>
#include <cugfx/internal/vulkan_objects.hpp>

#include "commands/queue.hpp"

namespace cugfx::vk {

/// Copies between `object`, which must outlive it, and a buffer.
std::unique_ptr<detail::HostStage> make_stage(const Api& api, Queue& queue, const Object& object,
                                              const detail::Description& description,
                                              std::shared_ptr<const Object> buffer);

/// An image is in the general layout.
void record_copy(const Api& api, VkCommandBuffer commands, const Object& object, bool volume,
                 const detail::Piece& piece, VkBuffer linear, detail::Toward toward);

}  // namespace cugfx::vk
