#pragma once

// Memory that no graphics API sees: on a CUDA device or, with no device, on the host.

#include <cugfx/device.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/storage.hpp>

namespace cugfx::detail {

/// Images and host memory are zeroed. With no stream, it is ready for use on any.
std::unique_ptr<Storage> allocate_local(const Description& description, std::optional<Device> device,
                                        Memory memory = Memory::device, OptionalStream stream = {});

/// Buffers, and images that no device holds, have none.
void require_cuda_image_limits(const Description& description, std::optional<Device> device);

}  // namespace cugfx::detail
