#pragma once

// Whether a pass touches only what it declares, by the evidence of its arguments and its code. Each function takes the
// GPU's architecture, as `CodeReader` does.

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/device.hpp>

namespace cugfx::detail {

int architecture_of(Device device);

/// Why the pass may touch something that is not among its `uses`, and how to change that. It is empty if it cannot.
std::string hidden_reach(const PassData& pass, int architecture);

/// Why it may leave an address in a buffer, which would mean nothing to another executor, or empty.
std::string stored_addresses(const PassData& pass, int architecture);

/// Whether it may use `__ldg` or the like on its arguments. The compiler is free to move such a load to the kernel's
/// very start.
bool may_read_as_constant(const PassData& pass, int architecture);

}  // namespace cugfx::detail
