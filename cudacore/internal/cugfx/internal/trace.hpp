#pragma once

#include <nvtx3/nvtx3.hpp>

namespace cugfx::detail {

struct TraceDomain {
  static constexpr const char* name = "cugfx";
};

/// An NVTX range for a scope. With no profiler attached it costs a few nanoseconds.
using TraceRange = nvtx3::scoped_range_in<TraceDomain>;

}  // namespace cugfx::detail
