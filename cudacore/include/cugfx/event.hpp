#pragma once

#include <chrono>

#include <cugfx/detail/cuda_owner.hpp>

namespace cugfx {

/// Owns a CUDA event on the current device, and can be moved but not copied. By default the event records no time; make
/// it with `cudaEventDefault` to use `since`.
class Event {
 public:
  explicit Event(unsigned flags = cudaEventDisableTiming);

  void record(cudaStream_t stream) const;
  void synchronize() const;
  /// Returns whether the work before the last `record` has finished, without waiting for it.
  [[nodiscard]] bool done() const;
  /// Returns the time from `start` to this event. Both events must have been recorded and be done.
  [[nodiscard]] std::chrono::duration<float, std::milli> since(const Event& start) const;

  [[nodiscard]] cudaEvent_t native() const { return event_.get(); }

 private:
  detail::CudaOwner<cudaEvent_t, cudaEventDestroy> event_;
};

}  // namespace cugfx
