#include "stall.hpp"

#include <atomic>
#include <mutex>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/error.hpp>

namespace cugfx::detail {

namespace {

std::atomic<bool> any_stall = false;

struct Stalls {
  std::mutex mutex;
  std::vector<cudaEvent_t> ends;
  std::vector<std::function<void()>> postponed;
  std::mutex guards_mutex;
  std::vector<const StallGuard*> guards;
};

/// Never destroyed, because resources may be dropped after every static object.
Stalls& stalls() {
  static auto& instance = *new Stalls;
  return instance;
}

bool has_passed(cudaEvent_t end) {
  const cudaError_t status = cudaEventQuery(end);
  ignore(status);
  if (status == cudaErrorNotReady) return false;
  ignore(cudaEventDestroy(end));
  return true;
}

cudaError_t finish(std::optional<Device> device) {
  const DeviceScope scope(device);
  return cudaDeviceSynchronize();
}

}  // namespace

void note_stall(cudaStream_t stream) {
  CudaOwner<cudaEvent_t, cudaEventDestroy> end;
  check(cudaEventCreateWithFlags(end.put(), cudaEventDisableTiming), "create an event");
  check(cudaEventRecord(end.get(), stream), "record an event");
  const std::scoped_lock lock(stalls().mutex);
  stalls().ends.push_back(std::exchange(*end.put(), nullptr));
  any_stall = true;
}

bool stalled() noexcept {
  if (!any_stall) return false;
  std::unique_lock lock(stalls().mutex);
  std::erase_if(stalls().ends, has_passed);
  if (!stalls().ends.empty()) return true;
  any_stall = false;
  const auto due = std::exchange(stalls().postponed, {});
  lock.unlock();
  for (const auto& clean_up : due) clean_up();
  return false;
}

void postpone(std::function<void()> clean_up) noexcept {
  const std::scoped_lock lock(stalls().mutex);
  stalls().postponed.push_back(std::move(clean_up));
  any_stall = true;
}

StallGuard::StallGuard(std::function<void()> await) : await_(std::move(await)) {
  const std::scoped_lock lock(stalls().guards_mutex);
  stalls().guards.push_back(this);
}

StallGuard::~StallGuard() {
  const std::scoped_lock lock(stalls().guards_mutex);
  std::erase(stalls().guards, this);
}

void look_for_stall() noexcept {
  if (stalled()) return;
  const std::scoped_lock lock(stalls().guards_mutex);
  try {
    for (const StallGuard* guard : stalls().guards) guard->await_();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): CUDA has failed, and waits for nothing any more
  }
}

void finish_before_clean_up(std::optional<Device> device) noexcept {
  look_for_stall();
  destroy<finish>(device);
}

}  // namespace cugfx::detail
