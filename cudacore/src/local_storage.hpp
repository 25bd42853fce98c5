#pragma once

// Memory that no graphics API sees: on a CUDA device or, with no device, on the host.

#include <cugfx/device.hpp>

#include "description.hpp"
#include "storage.hpp"

namespace cugfx::detail {

/// Zeroed, and ready for use on any stream.
std::unique_ptr<Storage> allocate_local(const Description& description, std::optional<Device> device);

void require_cuda_image_limits(const Description& description, Device device);

}  // namespace cugfx::detail
