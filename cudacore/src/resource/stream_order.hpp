#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include <cugfx/event.hpp>

namespace cugfx::detail {

/// Puts a runner's work in one order, although some of it is on the caller's streams. It costs nothing while all of it
/// is on a stream that the runner made. It never keeps a caller's stream, which may be destroyed.
class StreamOrder {
 public:
  /// `borrowed` says that the runner's stream is the application's.
  StreamOrder(cudaStream_t own, bool borrowed);

  /// Call these two before and after queuing work on `stream`. `begin` makes that stream wait for the runner's earlier
  /// work.
  void begin(cudaStream_t stream);
  void end(cudaStream_t stream);
  /// Tells whether the last work went to another stream. A handle may be reused, so this is only a hint.
  [[nodiscard]] bool last_was_elsewhere(cudaStream_t stream) const { return stream != last_stream_; }
  /// Waits on the host for the work so far.
  void finish();
  [[nodiscard]] bool done();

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
  cudaStream_t last_stream_ = own_;
  /// The thread is remembered because `cudaStreamPerThread` means a different stream on each one.
  std::uint64_t thread_;
};

/// Remembers which runner last queued work on a resource.
class LastUser {
 public:
  [[nodiscard]] bool is(const StreamOrder& order) const { return identity_ == &order; }
  /// Gives that runner's order, or null if no runner has used the resource.
  [[nodiscard]] std::shared_ptr<StreamOrder> get() const;
  void set(const std::shared_ptr<StreamOrder>& order);

 private:
  /// This lets `is` answer without the lock, so a resource with only one runner takes none in each frame.
  std::atomic<const StreamOrder*> identity_ = nullptr;
  mutable std::mutex mutex_;
  std::shared_ptr<StreamOrder> order_;
};

/// Remembers the last work that each stream queued on a resource outside any graph, so that the runners and streams
/// that use the resource later can wait for it.
class QueuedWork {
 public:
  void note(cudaStream_t stream);
  [[nodiscard]] bool empty() const { return last_.empty(); }
  void await_on(cudaStream_t stream) const;

 private:
  struct Last {
    /// A stream's handle may be reused after the stream is destroyed, but its ID is not.
    unsigned long long stream_id = 0;
    Event done{};
  };

  std::vector<Last> last_;
};

/// The work that the next user of a resource must wait for.
struct EarlierWork {
  QueuedWork direct;
  LastUser runner;
};

}  // namespace cugfx::detail
