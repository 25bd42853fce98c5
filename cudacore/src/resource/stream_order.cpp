#include "resource/stream_order.hpp"

#include <algorithm>

#include <cugfx/error.hpp>
#include <cugfx/internal/teardown.hpp>

namespace cugfx::detail {

namespace {

void await(const Event& event, cudaStream_t stream) {
  check(cudaStreamWaitEvent(stream, event.native()), "order two streams");
}

/// A `std::thread::id` would not do, because a new thread is often given that of one which has just ended.
std::uint64_t number_of_this_thread() {
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t number = ++threads;
  return number;
}

}  // namespace

StreamOrder::StreamOrder(cudaStream_t own, bool borrowed)
    : own_(own), borrowed_(borrowed), thread_(number_of_this_thread()) {}

/// Keeps the order when a runner on `cudaStreamPerThread` moves to another thread. The new thread cannot name the old
/// one's stream, but the legacy stream waits for those of all threads.
void StreamOrder::follow_thread() {
  if (own_ != cudaStreamPerThread || thread_ == number_of_this_thread()) return;
  await(last_, cudaStreamLegacy);
  last_.record(cudaStreamLegacy);
  last_was_own_ = false;
  thread_ = number_of_this_thread();
}

void StreamOrder::begin(cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  follow_thread();
  if (last_was_own_ && stream == own_) return;
  if (last_was_own_) last_.record(own_);
  await(last_, stream);
}

void StreamOrder::end(cudaStream_t stream) {
  finish_before_thread_ends(stream);
  const std::scoped_lock lock(mutex_);
  // A borrowed stream may be gone by the time that another runner needs to follow it.
  if (stream != own_ || borrowed_) last_.record(stream);
  last_was_own_ = stream == own_;
  last_stream_ = stream;
}

void StreamOrder::finish() {
  std::unique_lock lock(mutex_);
  const bool recorded = !last_was_own_ || borrowed_;
  lock.unlock();
  check(recorded ? cudaEventSynchronize(last_.native()) : cudaStreamSynchronize(own_), "finish the queued work");
}

bool StreamOrder::done() {
  const std::scoped_lock lock(mutex_);
  return !last_was_own_ || borrowed_ ? last_.done() : cudaStreamQuery(own_) == cudaSuccess;
}

void StreamOrder::lead(cudaStream_t follower) {
  finish_before_thread_ends(follower);
  const std::scoped_lock lock(mutex_);
  if (last_was_own_ && !borrowed_) last_.record(own_);
  await(last_, follower);
}

void StreamOrder::close() noexcept {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(last_was_own_, false) && !borrowed_) ignore(cudaEventRecord(last_.native(), own_));
}

std::shared_ptr<StreamOrder> LastUser::get() const {
  const std::scoped_lock lock(mutex_);
  return order_;
}

void LastUser::set(const std::shared_ptr<StreamOrder>& order) {
  const std::scoped_lock lock(mutex_);
  order_ = order;
  identity_ = order.get();
}

void QueuedWork::note(cudaStream_t stream) {
  finish_before_thread_ends(stream);
  unsigned long long id = 0;
  check(cudaStreamGetId(stream, &id), "identify a stream");
  auto slot = std::ranges::find(last_, id, &Last::stream_id);
  if (slot == last_.end()) slot = std::ranges::find_if(last_, [](const Last& last) { return last.done.done(); });
  Last& last = slot == last_.end() ? last_.emplace_back() : *slot;
  last.stream_id = id;
  last.done.record(stream);
}

void QueuedWork::await_on(cudaStream_t stream) const {
  for (const Last& last : last_) check(cudaStreamWaitEvent(stream, last.done.native()), "wait for queued work");
}

}  // namespace cugfx::detail
