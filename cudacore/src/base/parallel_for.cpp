// The host executor's threads. They are cugfx's own because the plugin must load without the compiler's libraries, and
// GCC's OpenMP runtime cannot be linked statically into a shared library.

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <cugfx/detail/pass_data.hpp>

namespace cugfx::detail {

namespace {

/// One call of `parallel_for`, whose pieces go to whichever thread asks next.
struct Job {
  void work() noexcept {
    for (std::size_t piece = next++; piece < pieces; piece = next++) {
      try {
        range(count * piece / pieces, count * (piece + 1) / pieces);
      } catch (...) {
        if (!failed.test_and_set()) thrown = std::current_exception();
      }
    }
  }

  const RangeWork& range;
  std::size_t count;
  std::size_t pieces;
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed{};
  std::exception_ptr thrown{};
  /// Counts the workers that are inside `work`. The mutex of `Workers` guards it.
  int helpers = 0;
};

/// The pool of threads. The thread that brings a job works on it too, and waits only for pieces that a worker has
/// begun, so a job still finishes if the workers are busy with another.
class Workers {
 public:
  Workers() {
    // `std::thread` would count cores that the process is not allowed to use.
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) return;
    try {
      for (int count = 1; count < CPU_COUNT(&cores); ++count) std::thread([this] { serve(); }).detach();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): those that did start are enough
    }
  }

  void share(Job& job) {
    // The child of a fork has none of the threads.
    if (getpid() != process_) {
      job.work();
      return;
    }
    std::unique_lock lock(mutex_);
    jobs_.push_back(&job);
    lock.unlock();
    offered_.notify_all();
    job.work();
    lock.lock();
    std::erase(jobs_, &job);
    left_.wait(lock, [&] { return job.helpers == 0; });
  }

 private:
  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);;) {
      offered_.wait(lock, [this] { return !jobs_.empty(); });
      Job& job = *jobs_.front();
      ++job.helpers;
      lock.unlock();
      job.work();
      lock.lock();
      std::erase(jobs_, &job);
      if (--job.helpers == 0) left_.notify_all();
    }
  }

  pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable left_;
  std::vector<Job*> jobs_;
};

}  // namespace

void parallel_for(std::size_t count, std::size_t cost, const RangeWork& range) {
  constexpr std::size_t work_per_piece = 4096;
  constexpr std::size_t most_pieces = 256;
  Job job{range, count, std::min({count, (count * cost / work_per_piece) + 1, most_pieces})};
  if (job.pieces > 2) {
    // It is never destroyed, because its threads run until the process ends.
    static auto& workers = *new Workers;
    workers.share(job);
  } else {
    job.work();
  }
  if (job.thrown) std::rethrow_exception(job.thrown);
}

}  // namespace cugfx::detail
