#pragma once

// What keeps a test from passing, or waiting, when it should not.

#include <chrono>
#include <thread>

#include <cugfx/context.hpp>

namespace cugfx::testing {

bool has_gpu();
/// Whether `CUGFX_REQUIRE_GPU` is 1. A test that lacks a GPU should then fail, and otherwise be skipped.
bool gpu_required();

/// cugfx's images and buffers that exist in the process, shared or not.
std::ptrdiff_t live_resources();

/// Calls `round(index)` a few times to warm up, then `rounds` times. Says what has grown meanwhile, of resources, file
/// descriptors and device memory, or nothing. Memory counts only if the driver tells this process's share.
std::string find_leaks(const std::function<Context&()>& context, int rounds, const std::function<void(int)>& round);
inline std::string find_leaks(Context& context, int rounds, const std::function<void(int)>& round) {
  return find_leaks([&]() -> Context& { return context; }, rounds, round);
}

/// Ends the process, with a message and a failing status, if it lives longer than its limit. A hung thread cannot be
/// made to return.
class Watchdog {
 public:
  /// `report` is called first, on another thread.
  explicit Watchdog(std::chrono::milliseconds limit, const std::string& what = "the test",
                    const LogCallback& report = log_to_stderr);

 private:
  std::shared_ptr<void> watcher_;
};

}  // namespace cugfx::testing
