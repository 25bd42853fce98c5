#include <atomic>
#include <bit>

#include <cugfx/internal/cuda_support.hpp>

namespace cugfx::detail {

namespace {

/// Uses are numbered across all threads, so that the numbers still rise when a runner moves to another thread.
std::atomic<std::uint64_t> uses = 0;
thread_local std::uint64_t last_use_here = 0;

bool would_spoil_a_capture() {
  cudaStreamCaptureStatus status{};
  const cudaError_t result = cudaStreamIsCapturing(cudaStreamLegacy, &status);
  ignore(result);
  return result != cudaSuccess;
}

}  // namespace

void note_use_of(cudaStream_t stream) noexcept {
  if (stream == nullptr || stream == cudaStreamLegacy) last_use_here = ++uses;
}

bool DefaultStreamHabit::holds_at_next_run() {
  // This many of the last 16 runs allows for four runs in each frame, and is more than setting up will reach.
  constexpr int least_uses = 4;
  history_ = static_cast<std::uint16_t>((history_ * 2U) + (last_use_here > seen_ ? 1U : 0U));
  seen_ = uses;
  return std::popcount(history_) >= least_uses && !would_spoil_a_capture();
}

}  // namespace cugfx::detail
