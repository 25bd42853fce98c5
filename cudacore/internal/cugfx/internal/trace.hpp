#pragma once

#include <string>

namespace cugfx::detail {

/// An NVTX range in the domain "cugfx", for a scope. With no profiler attached it costs a few nanoseconds.
class TraceRange {
 public:
  explicit TraceRange(const char* name);
  explicit TraceRange(const std::string& name) : TraceRange(name.c_str()) {}
  ~TraceRange();
  TraceRange(const TraceRange&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
};

}  // namespace cugfx::detail
