#pragma once

#include <cugfx/detail/bounds.hpp>
#include <cugfx/device.hpp>
#include <cugfx/internal/description.hpp>

namespace cugfx::detail {

/// Makes a buffer's report of bad accesses. `check_bounds` looks at it even after the buffer has been destroyed.
std::shared_ptr<BoundsReport> make_bounds_report(const Description& buffer, std::optional<Device> device);

}  // namespace cugfx::detail
