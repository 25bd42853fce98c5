#pragma once

#include <cugfx/detail/cuda_owner.hpp>

namespace cugfx {

class Event;

/// Owns a CUDA stream on the current device. It converts to `cudaStream_t`, and can be moved but not copied.
class Stream {
 public:
  explicit Stream(unsigned flags = cudaStreamDefault);

  /// Makes later work on this stream wait for the event. The calling thread does not wait.
  void wait(const Event& event) const;
  void synchronize() const;

  [[nodiscard]] cudaStream_t native() const { return stream_.get(); }
  operator cudaStream_t() const { return native(); }

 private:
  detail::CudaOwner<cudaStream_t, cudaStreamDestroy> stream_;
};

}  // namespace cugfx
