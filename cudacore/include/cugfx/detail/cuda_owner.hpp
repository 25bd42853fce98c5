#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <utility>

struct CUctx_st;

namespace cugfx::detail {

/// Drops an error and leaves none pending. It is for clean-up, which may run after the CUDA runtime has shut down.
inline void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

/// The calling thread's CUDA context, or null.
CUctx_st* current_context() noexcept;

/// For a scope, makes a context current, unless it is null, and keeps this thread's calls from spoiling a capture on
/// any thread. It then restores whichever context was current, even if there was none.
class ContextScope {
 public:
  explicit ContextScope(CUctx_st* context) noexcept;
  ~ContextScope();
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;

 private:
  CUctx_st* previous_;
  bool switched_;
  int capture_mode_;
};

/// Returns whether CUDA is still waiting for a graphics queue that was found stuck. It first carries out as much of the
/// postponed clean-up as it can.
bool stalled() noexcept;
void postpone(std::function<void()> clean_up) noexcept;

/// Destroys a handle now, or postpones that during a stall. CUDA's frees wait for the whole device, so during a stall
/// they would never return.
template <auto Destroy, class Native>
void destroy(Native native, CUctx_st* context) noexcept {
  const auto now = [native, context] {
    const ContextScope scope(context);
    ignore(Destroy(native));
  };
  if (stalled()) {
    postpone(now);
  } else {
    now();
  }
}

/// Owns one CUDA handle, and destroys it in the context that it was made in.
template <class Native, auto Destroy>
class CudaOwner {
 public:
  CudaOwner() = default;
  explicit CudaOwner(Native native) : native_(native), context_(current_context()) {}
  CudaOwner(CudaOwner&& other) noexcept : native_(std::exchange(other.native_, {})), context_(other.context_) {}
  CudaOwner& operator=(CudaOwner&& other) noexcept {
    std::swap(native_, other.native_);
    std::swap(context_, other.context_);
    return *this;
  }
  ~CudaOwner() {
    if (native_) destroy<Destroy>(native_, context_);
  }

  [[nodiscard]] Native get() const { return native_; }
  [[nodiscard]] CUctx_st* context() const { return context_; }
  /// The output argument for the call that creates the handle.
  Native* put() {
    context_ = current_context();
    return &native_;
  }

 private:
  Native native_{};
  CUctx_st* context_ = nullptr;
};

}  // namespace cugfx::detail
