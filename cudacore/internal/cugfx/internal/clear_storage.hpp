#pragma once

#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

/// Queues the zeroing of an image or buffer in CUDA's space. For an image with no surface it waits for the device.
void clear_storage(Storage& storage, const Description& description, cudaStream_t stream);

}  // namespace cugfx::detail
