#include "fault_watch.hpp"

#include <condition_variable>

namespace cugfx::detail {

FaultWatch::FaultWatch(HostTimeline timeline, const std::atomic<std::uint64_t>& promised)
    : timeline_(std::move(timeline)),
      promised_(promised),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void FaultWatch::watch(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds period(250);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  std::uint64_t seen = 0;
  for (bool last = false; !last;) {
    never.wait_for(lock, stop, period, [] { return false; });
    last = stop.stop_requested();
    const std::uint64_t promised = promised_;
    if (seen >= promised) continue;
    const std::uint64_t before = std::exchange(seen, timeline_.value());
    // CUDA is asked only when it has stood still, so that healthy frames never meet this thread.
    if (seen < promised && (last || seen == before) && cuda_has_failed()) timeline_.signal(promised);
  }
}

bool FaultWatch::cuda_has_failed() const {
  const DeviceScope scope(device_);

  cudaError_t status = cudaEventQuery(probe_.native());
  if (status == cudaSuccess) status = cudaEventRecord(probe_.native(), stream_);
  return status != cudaSuccess && status != cudaErrorNotReady && status != cudaErrorCudartUnloading;
}

}  // namespace cugfx::detail
