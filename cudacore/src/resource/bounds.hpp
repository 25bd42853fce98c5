#pragma once

#include <cugfx/detail/bounds.hpp>
#include <cugfx/device.hpp>
#include <cugfx/internal/description.hpp>

namespace cugfx::detail {

/// A report that `check_bounds` looks at, even after the buffer has gone.
std::shared_ptr<BoundsReport> make_bounds_report(const Description& buffer, std::optional<Device> device);

}  // namespace cugfx::detail
