#include "screen_thread.hpp"

#include <unistd.h>

#include <thread>

#include <cugfx/internal/fail.hpp>

namespace cugfx::detail {

ScreenThread& ScreenThread::of(bool headless) {
  if (headless) {
    static auto& for_headless = *new ScreenThread;
    return for_headless;
  }
  static auto& for_windows = *new ScreenThread;
  return for_windows;
}

ScreenThread::ScreenThread() : process_(getpid()) { std::thread(&ScreenThread::serve, this).detach(); }

bool ScreenThread::is_in_this_process() const { return process_ == getpid(); }

Screen& ScreenThread::open(const ViewerDesc& desc) {
  Screen* screen = nullptr;
  call([&] { screen = &screens_.emplace_back(desc); });
  return *screen;
}

void ScreenThread::close(Screen& screen) {
  call([&] {
    FirstFailure ignored;
    ignored.attempt([&] { screen.make_current(); });
    screens_.remove_if([&](const Screen& each) { return &each == &screen; });
  });
}

void ScreenThread::call(std::function<void()> work) { start(std::move(work)).get(); }

std::future<void> ScreenThread::start(std::function<void()> work) {
  if (!is_in_this_process())
    fail(ErrorCode::no_context, {},
         "a forked process cannot have windows once its parent has had one; spawn it instead");
  const std::scoped_lock lock(mutex_);
  has_work_.notify_one();
  return work_.emplace_back(std::move(work)).get_future();
}

void ScreenThread::serve() {
  // Each frame on the screen takes the GPU from CUDA for a moment, so there are no more than most monitors show.
  constexpr std::chrono::microseconds frame_time(1'000'000 / 60);
  auto next_frame = std::chrono::steady_clock::now();
  for (;;) {
    std::unique_lock lock(mutex_);
    const auto is_wanted = [this] { return !work_.empty(); };
    if (screens_.empty()) has_work_.wait(lock, is_wanted);
    has_work_.wait_until(lock, next_frame, is_wanted);
    auto due = std::exchange(work_, {});
    lock.unlock();
    for (auto& task : due) task();
    const auto now = std::chrono::steady_clock::now();
    if (now < next_frame) continue;
    next_frame = now + frame_time;
    for (Screen& screen : screens_) screen.refresh();
  }
}

}  // namespace cugfx::detail
