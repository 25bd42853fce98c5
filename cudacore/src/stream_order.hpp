#pragma once

#include <cugfx/error.hpp>
#include <cugfx/event.hpp>

namespace cugfx::detail {

/// Puts a runner's work in one order, although some of it is on the caller's streams. It costs nothing while
/// all of it is on the runner's own, and never keeps a caller's stream, which may be destroyed.
class StreamOrder {
 public:
  explicit StreamOrder(cudaStream_t own) : own_(own) {}

  /// Makes `stream` wait for the work before.
  void begin(cudaStream_t stream) {
    if (last_was_own_ && stream == own_) return;
    if (last_was_own_) last_.record(own_);
    check(cudaStreamWaitEvent(stream, last_.native()), "order two streams");
  }

  void end(cudaStream_t stream) {
    if (stream != own_) last_.record(stream);
    last_was_own_ = stream == own_;
  }

 private:
  cudaStream_t own_;
  Event last_;
  bool last_was_own_ = true;
};

}  // namespace cugfx::detail
