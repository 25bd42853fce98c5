#pragma once

// Makes destruction safe. Memory is not freed while a kernel that cugfx knows nothing of may still use it, and clean-up
// does not hang during a stall, which is when CUDA waits for a graphics queue that is stuck or lost.

#include <atomic>
#include <functional>
#include <memory>

#include <cugfx/device.hpp>

namespace cugfx::detail {

/// Waits for the work on all of the device's streams, without spoiling any capture. Call it before destroying anything
/// that a stream may still be using. During a stall the wait and the destruction are both postponed, in that order.
void finish_before_clean_up(std::optional<Device> device) noexcept;

/// Has device memory freed by the next `finish_before_clean_up`. It waits only if much memory has gathered already.
void free_after_next_finish(Device device, void* memory, std::size_t bytes) noexcept;

/// Waits for the device and frees the memory that `free_after_next_finish` has gathered. It returns false, without
/// waiting, if there is none.
bool release_unfreed(Device device) noexcept;

/// Call this when queuing work on a stream. If that is `cudaStreamPerThread`, the thread will wait for it before it
/// ends, because NVIDIA's driver can hang a thread that ends while its own stream has work.
void finish_before_thread_ends(cudaStream_t stream) noexcept;

/// Makes `stalled()` true until the work now queued on this stream has finished. The stream must be the current
/// device's.
void note_stall(cudaStream_t stream);

/// Stands for a graphics queue that CUDA may be waiting for. The function `await` must wait for that queue with a
/// time-out, and note a stall if the time runs out. Any thread may call it.
class StallGuard {
 public:
  explicit StallGuard(std::function<void()> await);
  ~StallGuard();
  StallGuard(const StallGuard&) = delete;
  StallGuard& operator=(const StallGuard&) = delete;

  void await() const { await_(); }

 private:
  std::function<void()> await_;
};

/// Calls every guard, unless a stall is known already. Call it before clean-up that waits for the device, because that
/// wait has no time-out.
void look_for_stall() noexcept;

/// Holds the object of a `Kept`. A context's `RetireQueue` may share the slot, so that either of the two can end first.
struct KeptSlot {
  explicit KeptSlot(std::shared_ptr<void> kept) : object(std::move(kept)) {}

  std::shared_ptr<void> object;
  std::atomic<bool> dropped = false;
  /// This is raised with `dropped`, so that a queue need not look through all its slots in each frame.
  std::shared_ptr<std::atomic<bool>> any_dropped;
};

/// Owns an object, and may be dropped on any thread. If it came from a context's `RetireQueue`, that queue destroys the
/// object later, once the GPU is done with it. The queue also takes the object away if the context ends first.
template <class T>
class Kept {
 public:
  Kept() = default;
  explicit Kept(std::shared_ptr<T> object) : slot_(std::make_shared<KeptSlot>(std::move(object))) {}
  Kept(Kept&&) noexcept = default;
  Kept& operator=(Kept other) noexcept {
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~Kept() {
    if (!slot_) return;
    slot_->dropped = true;
    if (slot_->any_dropped) *slot_->any_dropped = true;
  }

  /// Gives null if there was no object, or if it has been taken away.
  [[nodiscard]] T* get() const { return slot_ ? static_cast<T*>(slot_->object.get()) : nullptr; }
  [[nodiscard]] const std::shared_ptr<KeptSlot>& slot() const { return slot_; }

 private:
  std::shared_ptr<KeptSlot> slot_;
};

}  // namespace cugfx::detail
