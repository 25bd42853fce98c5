#pragma once

#include <future>
#include <thread>

namespace cugfx::detail {

/// A thread that the destructor tells to stop, and then joins.
///
/// It stands in for `std::jthread`, whose layout changed in GCC 16. A program's .cu files may use that class from an
/// older compiler, and the linker would then keep one version of its inline functions for both.
class StoppableThread {
 public:
  /// Calls `body(stop)` on the new thread. That future becomes ready when the thread should end.
  template <class Body>
  explicit StoppableThread(Body body) {
    thread_ = std::thread(std::move(body), stop_.get_future());
  }
  ~StoppableThread() {
    stop_.set_value();
    thread_.join();
  }
  StoppableThread(const StoppableThread&) = delete;
  StoppableThread& operator=(const StoppableThread&) = delete;

 private:
  std::promise<void> stop_;
  std::thread thread_;
};

}  // namespace cugfx::detail
