#include <atomic>
#include <mutex>
#include <thread>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/error.hpp>
#include <cugfx/internal/teardown.hpp>

namespace cugfx::detail {

namespace {

std::atomic<bool> any_stall = false;

struct StallEnd {
  cudaEvent_t event;
  CUctx_st* context;
};

struct Stalls {
  std::mutex mutex;
  std::vector<StallEnd> ends;
  std::vector<std::function<void()>> postponed;
  std::mutex guards_mutex;
  std::vector<const StallGuard*> guards;
};

/// This is never destroyed, because resources may be dropped after every static object.
Stalls& stalls() {
  static auto& instance = *new Stalls;
  return instance;
}

bool has_passed(const StallEnd& end) {
  const ContextScope scope(end.context);
  const cudaError_t status = cudaEventQuery(end.event);
  ignore(status);
  if (status == cudaErrorNotReady) return false;
  ignore(cudaEventDestroy(end.event));
  return true;
}

/// A Vulkan device that is lost may have given all its signals, and then CUDA is not stuck at all. Only CUDA can tell,
/// and it needs a moment to reach a new event.
bool passes_soon(cudaEvent_t event) {
  using namespace std::chrono_literals;
  for (auto waited = 0ms; waited < 50ms; waited += 1ms) {
    const cudaError_t status = cudaEventQuery(event);
    ignore(status);
    if (status != cudaErrorNotReady) return true;
    std::this_thread::sleep_for(1ms);
  }
  return false;
}

/// This is true while the thread calls the guards. Their own clean-up comes back here, and must not call them again.
thread_local bool calling_guards = false;

void call_guards() {
  if (std::exchange(calling_guards, true)) return;
  try {
    const std::scoped_lock lock(stalls().guards_mutex);
    for (const StallGuard* guard : stalls().guards) guard->await();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): CUDA has failed, and waits for nothing any more
  }
  calling_guards = false;
}

bool any_stall_lasts() {
  const std::scoped_lock lock(stalls().mutex);
  std::erase_if(stalls().ends, has_passed);
  return !stalls().ends.empty();
}

}  // namespace

void note_stall(cudaStream_t stream) {
  CudaOwner<cudaEvent_t, cudaEventDestroy> end;
  check(cudaEventCreateWithFlags(end.put(), cudaEventDisableTiming), "create an event");
  check(cudaEventRecord(end.get(), stream), "record an event");
  if (passes_soon(end.get())) return;
  const std::scoped_lock lock(stalls().mutex);
  stalls().ends.push_back({std::exchange(*end.put(), nullptr), current_context()});
  any_stall = true;
}

bool stalled() noexcept {
  if (!any_stall) return false;
  if (calling_guards || any_stall_lasts()) return true;
  // The postponed clean-up waits for the device, which may meanwhile have begun to wait for another stuck queue.
  call_guards();
  std::unique_lock lock(stalls().mutex);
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
  if (!stalled()) call_guards();
}

}  // namespace cugfx::detail
