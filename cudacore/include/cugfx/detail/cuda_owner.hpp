#pragma once

#include <cuda_runtime_api.h>

#include <utility>

namespace cugfx::detail {

/// For clean-up, which may run after the CUDA runtime has shut down: drops an error and leaves none pending.
inline void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

/// Owns one CUDA handle.
template <class Native, auto Destroy>
class CudaOwner {
 public:
  CudaOwner() = default;
  explicit CudaOwner(Native native) : native_(native) {}
  CudaOwner(CudaOwner&& other) noexcept : native_(std::exchange(other.native_, {})) {}
  CudaOwner& operator=(CudaOwner&& other) noexcept {
    std::swap(native_, other.native_);
    return *this;
  }
  ~CudaOwner() {
    if (native_) ignore(Destroy(native_));
  }

  [[nodiscard]] Native get() const { return native_; }
  /// The output argument for the call that creates the handle.
  Native* put() { return &native_; }

 private:
  Native native_{};
};

}  // namespace cugfx::detail
