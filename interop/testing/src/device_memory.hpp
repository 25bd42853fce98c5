#pragma once

#include <cugfx/device.hpp>

namespace cugfx::testing {

/// The bytes of a GPU's memory that this process holds, through any API. None if the driver does not tell.
std::optional<std::size_t> memory_of_this_process(Device device);

}  // namespace cugfx::testing
