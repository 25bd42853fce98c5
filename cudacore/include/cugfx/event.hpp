#pragma once

#include <chrono>

#include <cugfx/detail/cuda_owner.hpp>

namespace cugfx {

/// Owns an event on the current device. Make it with `cudaEventDefault` to measure time.
class Event {
 public:
  explicit Event(unsigned flags = cudaEventDisableTiming);

  void record(cudaStream_t stream) const;
  void synchronize() const;
  [[nodiscard]] bool done() const;
  [[nodiscard]] std::chrono::duration<float, std::milli> since(const Event& start) const;

  [[nodiscard]] cudaEvent_t native() const { return event_.get(); }

 private:
  detail::CudaOwner<cudaEvent_t, cudaEventDestroy> event_;
};

}  // namespace cugfx
