#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <utility>

namespace cugfx::detail {

/// For clean-up, which may run after the CUDA runtime has shut down: drops an error and leaves none pending.
inline void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

/// Whether CUDA is still waiting for a graphics queue that was found stuck. It first does what it can of the clean-up
/// that was postponed.
bool stalled() noexcept;
void postpone(std::function<void()> clean_up) noexcept;

/// CUDA's frees wait for the whole device, so during a stall they would never return.
template <auto Destroy, class Native>
void destroy(Native native) noexcept {
  const auto now = [native] { ignore(Destroy(native)); };
  if (stalled()) {
    postpone(now);
  } else {
    now();
  }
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
    if (native_) destroy<Destroy>(native_);
  }

  [[nodiscard]] Native get() const { return native_; }
  /// The output argument for the call that creates the handle.
  Native* put() { return &native_; }

 private:
  Native native_{};
};

}  // namespace cugfx::detail
