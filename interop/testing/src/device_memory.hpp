#pragma once

#include <cugfx/device.hpp>

namespace cugfx::testing {

/// Gives the bytes of a GPU's memory that this process holds through any API, or none if the driver does not tell.
std::optional<std::size_t> memory_of_this_process(Device device);

}  // namespace cugfx::testing
