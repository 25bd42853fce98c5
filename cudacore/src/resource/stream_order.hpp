#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <cugfx/event.hpp>

namespace cugfx::detail {

/// Puts a runner's work in one order, although some of it is on the caller's streams. It costs nothing while all of it
/// is on a stream that the runner made. It never keeps a caller's stream, which may be destroyed.
class StreamOrder {
 public:
  /// `borrowed` says that the runner's stream is the application's.
  StreamOrder(cudaStream_t own, bool borrowed) : own_(own), borrowed_(borrowed) {}

  /// These two stand around work that is queued on `stream`. The first makes it wait for the work before.
  void begin(cudaStream_t stream);
  void end(cudaStream_t stream);

  /// Makes a stream wait for the work so far, without adding it to the order. Any thread may call this, even after the
  /// runner has ended.
  void lead(cudaStream_t follower);
  /// The runner calls this before it destroys its stream.
  void close() noexcept;

 private:
  void follow_thread();

  cudaStream_t own_;
  bool borrowed_;
  std::mutex mutex_;
  Event last_;
  bool last_was_own_ = true;
  /// `cudaStreamPerThread` is another stream on each thread.
  std::thread::id thread_ = std::this_thread::get_id();
};

/// Which runner last queued work on a resource.
class LastUser {
 public:
  [[nodiscard]] bool is(const StreamOrder& order) const { return identity_ == &order; }
  /// Null if there has been none.
  [[nodiscard]] std::shared_ptr<StreamOrder> get() const;
  void set(const std::shared_ptr<StreamOrder>& order);

 private:
  /// This keeps the lock out of the frames of a resource that has one runner.
  std::atomic<const StreamOrder*> identity_ = nullptr;
  mutable std::mutex mutex_;
  std::shared_ptr<StreamOrder> order_;
};

/// The direct work on a resource that each stream may not have finished, for the runners and streams that come to it
/// later.
class QueuedWork {
 public:
  void note(cudaStream_t stream);
  [[nodiscard]] bool empty() const { return last_.empty(); }
  void await_on(cudaStream_t stream) const;

 private:
  struct Last {
    /// Unlike a stream's handle, this is never used again.
    unsigned long long stream_id = 0;
    Event done{};
  };

  std::vector<Last> last_;
};

/// The work on one resource that whatever uses it next must follow.
struct EarlierWork {
  QueuedWork direct;
  LastUser runner;
};

}  // namespace cugfx::detail
