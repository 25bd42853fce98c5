#pragma once

// Guards that keep a test from passing when it lacks a GPU or leaks, and from waiting for ever when it hangs.

#include <chrono>
#include <thread>

#include <cugfx/context.hpp>

namespace cugfx::testing {

bool has_gpu();
/// Returns whether the environment variable `CUGFX_REQUIRE_GPU` is 1. If it is, a test that lacks a GPU should fail
/// instead of being skipped.
bool gpu_required();

/// Returns the number of cugfx images and buffers that exist in the process, whether shared or not.
std::ptrdiff_t live_resources();

/// Calls `round(index)` a few times to warm up, and then `rounds` times more. Returns a message that says which of
/// resources, file descriptors and device memory grew in those rounds, or an empty string if none did. Device memory is
/// checked only if the driver reports how much this process uses.
std::string find_leaks(const std::function<Context&()>& context, int rounds, const std::function<void(int)>& round);
inline std::string find_leaks(Context& context, int rounds, const std::function<void(int)>& round) {
  return find_leaks([&]() -> Context& { return context; }, rounds, round);
}

/// Ends the process, with a message and a failing status, unless it is destroyed within its time limit. It has to end
/// the whole process because a hung thread cannot be made to return.
class Watchdog {
 public:
  /// Starts the clock. If the limit passes, `report` is called on the watchdog's own thread before the process ends.
  explicit Watchdog(std::chrono::milliseconds limit, const std::string& what = "the test",
                    const LogCallback& report = log_to_stderr);

 private:
  std::shared_ptr<void> watcher_;
};

}  // namespace cugfx::testing
