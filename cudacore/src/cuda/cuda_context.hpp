#pragma once

#include <cugfx/device.hpp>

namespace cugfx::detail {

/// Gives the device's primary context, which is retained at the first call and never released. It is null if the driver
/// refuses.
CUctx_st* primary_context(Device device) noexcept;

}  // namespace cugfx::detail
