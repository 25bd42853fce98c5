#pragma once

// What the rest of an application may be doing with CUDA while it calls cugfx.

#include <cuda.h>

#include <atomic>
#include <thread>

#include <cugfx/core.hpp>

namespace cugfx::test {

#define CUGFX_DRIVER(function) ::cugfx::test::driver_function<decltype(&(function))>(#function)

template <class Function>
Function driver_function(const char* name) {
  void* found = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &found, 11000, cudaEnableDefault, nullptr), name);
  return reinterpret_cast<Function>(found);
}

inline CUcontext context_of_this_thread() {
  CUcontext context = nullptr;
  CUGFX_DRIVER(cuCtxGetCurrent)(&context);
  return context;
}

/// A context of the kind that a video decoder makes. It is current for as long as this lives.
class OwnContext {
 public:
  OwnContext() { driver_function<CUresult (*)(CUcontext*, unsigned, CUdevice)>("cuCtxCreate")(&context_, 0, 0); }
  ~OwnContext() { destroy_(context_); }
  OwnContext(const OwnContext&) = delete;
  OwnContext& operator=(const OwnContext&) = delete;

  [[nodiscard]] bool is_current() const { return context_ != nullptr && context_of_this_thread() == context_; }

 private:
  CUcontext context_ = nullptr;
  decltype(&cuCtxDestroy) destroy_ = CUGFX_DRIVER(cuCtxDestroy);
};

/// A thread that captures a graph on a non-blocking stream again and again, and nearly always has one open.
class CapturingThread {
 public:
  explicit CapturingThread(cudaStreamCaptureMode mode)
      : thread_([this, mode](const std::stop_token& stop) {
          while (!stop.stop_requested()) capture(mode);
        }) {
    while (captures_ == 0) std::this_thread::yield();
  }

  /// Ends the thread, and gives the number of its captures that failed.
  int finish() {
    thread_ = {};
    return spoilt_;
  }

 private:
  void capture(cudaStreamCaptureMode mode) {
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(stream_, mode);
    cudaMemsetAsync(memory_, 0, sizeof(int), stream_);
    ++captures_;
    std::this_thread::sleep_for(std::chrono::microseconds(300));
    spoilt_ += cudaStreamEndCapture(stream_, &graph) == cudaSuccess ? 0 : 1;
    if (graph != nullptr) cudaGraphDestroy(graph);
  }

  Stream stream_{cudaStreamNonBlocking};
  Buffer<int> target_{1};
  int* memory_ = target_.view().data();
  std::atomic<int> captures_ = 0;
  int spoilt_ = 0;
  std::jthread thread_;
};

}  // namespace cugfx::test
