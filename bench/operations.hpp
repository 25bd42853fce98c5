#pragma once

namespace cugfx::bench {

/// Prints the median and the 99th percentile of public operations, each to completion and beside its floor.
void time_operations();

}  // namespace cugfx::bench
