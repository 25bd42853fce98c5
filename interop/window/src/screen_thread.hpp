#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <future>
#include <list>

#include "screen.hpp"

namespace cugfx::detail {

/// Keeps screens drawn and answering while the application is busy. It lasts as long as the process, and sleeps while
/// it has no screen.
class ScreenThread {
 public:
  /// GLFW needs one thread for all windows. Headless screens have another, because a thread cannot have both a GLX and
  /// an EGL context current.
  static ScreenThread& of(bool headless);

  /// A process that was forked from this thread's has the object, but not the thread.
  [[nodiscard]] bool is_in_this_process() const;

  /// These wait for the thread to do the work, and throw what that throws.
  Screen& open(const ViewerDesc& desc);
  void close(Screen& screen);
  void call(std::function<void()> work);
  /// This does not wait. The work is done before any that is given later.
  std::future<void> start(std::function<void()> work);

 private:
  ScreenThread();
  [[noreturn]] void serve();

  pid_t process_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::vector<std::packaged_task<void()>> work_;
  std::list<Screen> screens_;
};

}  // namespace cugfx::detail
