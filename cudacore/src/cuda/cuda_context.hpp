#pragma once

#include <cugfx/device.hpp>

namespace cugfx::detail {

/// It is made at the first call, and kept. It is null if the driver refuses it.
CUctx_st* primary_context(Device device) noexcept;

}  // namespace cugfx::detail
