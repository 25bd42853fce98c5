#include <cugfx/internal/timelines.hpp>

namespace cugfx::detail {

FaultWatch::FaultWatch(HostTimeline timeline, const std::atomic<std::uint64_t>& promised)
    : timeline_(std::move(timeline)),
      promised_(promised),
      thread_([this](const std::future<void>& stop) { watch(stop); }) {}

void FaultWatch::watch(const std::future<void>& stop) {
  constexpr std::chrono::milliseconds period(250);

  std::uint64_t seen = 0;
  for (bool last = false; !last;) {
    last = stop.wait_for(period) == std::future_status::ready;
    const std::uint64_t promised = promised_;
    if (seen >= promised) continue;
    const std::uint64_t before = std::exchange(seen, timeline_.value());
    // CUDA is asked only if the timeline has stood still or the watch is ending, so that this thread does not disturb
    // healthy frames.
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
