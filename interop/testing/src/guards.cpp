#include <filesystem>

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>
#include <cugfx/internal/stoppable_thread.hpp>
#include <cugfx/internal/teardown.hpp>
#include <cugfx/testing/guards.hpp>

#include "device_memory.hpp"
#include "environment.hpp"

namespace cugfx::testing {

namespace {

struct Usage {
  /// Measures once the GPU is idle and everything that was dropped has been released.
  explicit Usage(Context& context) {
    for (int round = 0; round < 2; ++round) {
      context.map({}).unmap();
      context.wait();
    }
    resources = live_resources();
    if (const std::optional<Device> device = context.device()) {
      detail::release_unfreed(*device);
      device_bytes = memory_of_this_process(*device);
    }
    // This comes last, because the first query of memory opens descriptors.
    descriptors = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  }

  std::ptrdiff_t resources = 0;
  std::ptrdiff_t descriptors = 0;
  std::optional<std::size_t> device_bytes;
};

}  // namespace

bool has_gpu() { return !Device::all().empty(); }

bool gpu_required() { return is_set("CUGFX_REQUIRE_GPU"); }

std::ptrdiff_t live_resources() { return detail::Resource::alive(); }

std::string find_leaks(const std::function<Context&()>& context, int rounds, const std::function<void(int)>& round) {
  constexpr int warm_up_rounds = 5;
  // Some growth is allowed, because drivers take memory in blocks and keep some of it.
  constexpr std::ptrdiff_t slack_mib = 16;
  for (int index = 0; index < warm_up_rounds; ++index) round(index);
  const Usage before(context());
  for (int index = 0; index < rounds; ++index) round(index);
  const Usage after(context());
  std::string found;
  const auto note = [&](std::ptrdiff_t growth, std::ptrdiff_t slack, std::string_view what) {
    if (growth > slack) found += detail::text(found.empty() ? "leaked " : " and ", growth, ' ', what);
  };
  note(after.resources - before.resources, 0, "images or buffers");
  note(after.descriptors - before.descriptors, 0, "file descriptors");
  if (before.device_bytes && after.device_bytes)
    note(static_cast<std::ptrdiff_t>(*after.device_bytes - *before.device_bytes) / (1 << 20), slack_mib,
         "MiB of device memory");
  return found;
}

Watchdog::Watchdog(std::chrono::milliseconds limit, const std::string& what, const LogCallback& report)
    : watcher_(std::make_shared<detail::StoppableThread>([=](const std::future<void>& stop) {
        if (stop.wait_for(limit) == std::future_status::ready) return;
        if (report) report(detail::text(what, " has hung: it did not end within ", limit.count(), " ms"));
        std::fflush(nullptr);
        std::_Exit(EXIT_FAILURE);
      })) {}

}  // namespace cugfx::testing
