#pragma once

#include <cugfx/core.hpp>

#include "row.hpp"

namespace cugfx::bench {

/// Times frames of GPU work with events. The checks between frames keep the GPU from idling.
class EventTimer {
 public:
  using Step = std::function<void()>;

  explicit EventTimer(std::size_t frames) : frames_(frames) {}

  /// Where checks count what they find wrong.
  [[nodiscard]] const Value<unsigned>& wrong() const { return wrong_; }

  /// Only `work` is timed.
  Trial time(cudaStream_t stream, const Step& prepare, const Step& work, const Step& verify) const {
    Immediate(stream).fill(wrong_, 0U);
    for (const Frame& frame : frames_) {
      prepare();
      frame.start.record(stream);
      work();
      frame.end.record(stream);
      verify();
    }
    const std::size_t wrong = wrong_.get();
    std::vector<double> times;
    times.reserve(frames_.size());
    for (const Frame& frame : frames_) times.push_back(1000.0 * frame.end.since(frame.start).count());
    return {median(times), wrong};
  }

 private:
  struct Frame {
    Event start{cudaEventDefault};
    Event end{cudaEventDefault};
  };

  std::vector<Frame> frames_;
  Value<unsigned> wrong_ = make_value(0U);
};

}  // namespace cugfx::bench
