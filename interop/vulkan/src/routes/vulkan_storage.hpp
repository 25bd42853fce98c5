#pragma once

#include <cugfx/internal/external_storage.hpp>
#include <cugfx/internal/vulkan_objects.hpp>

#include "routes/sampler_cache.hpp"

namespace cugfx::vk {

/// Shows an exportable object to kernels: on a CUDA stream through an import, in the queue through its own
/// handles. What the queue cannot do with it is an `unsupported_pass` error.
std::unique_ptr<detail::SharedStorage> make_vulkan_storage(
    const Api& api, SamplerCache& samplers, detail::Router& router, const std::shared_ptr<Object>& object,
    const detail::Description& description, std::shared_ptr<detail::ImportedMemory> memory, VkDeviceSize offset = 0);

}  // namespace cugfx::vk
