#pragma once

// What keeps clean-up from hanging when CUDA waits for a graphics queue that is stuck or lost.

#include <atomic>
#include <functional>
#include <memory>

#include <cugfx/device.hpp>

namespace cugfx::detail {

// What keeps memory from being reused while a kernel that cugfx knows nothing of may still use it.

/// Waits for the work on all of the device's streams, and spoils no capture. It comes before the destruction of what
/// any stream may still be using. During a stall both are postponed, in order.
void finish_before_clean_up(std::optional<Device> device) noexcept;

/// Frees device memory after the next such wait. It waits by itself only once much memory has gathered.
void free_after_next_finish(Device device, void* memory, std::size_t bytes) noexcept;

/// Has that memory freed now, with a wait. False if there is none.
bool release_unfreed(Device device) noexcept;

/// `stalled()` is true until the work now queued on this stream, of the current device, is done.
void note_stall(cudaStream_t stream);

/// Stands for a graphics queue that CUDA waits for. Its function, which any thread may call, waits for the same
/// within a time-out, and otherwise notes a stall.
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

/// Calls every guard. It comes before clean-up that waits for the device, which has no time-out.
void look_for_stall() noexcept;

/// Where a `Kept` object lies. A graphics context may share the slot, so that either side can end first.
struct KeptSlot {
  explicit KeptSlot(std::shared_ptr<void> kept) : object(std::move(kept)) {}

  std::shared_ptr<void> object;
  std::atomic<bool> dropped = false;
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
    if (slot_) slot_->dropped = true;
  }

  /// Gives null if there was no object, or if it has been taken away.
  [[nodiscard]] T* get() const { return slot_ ? static_cast<T*>(slot_->object.get()) : nullptr; }
  [[nodiscard]] const std::shared_ptr<KeptSlot>& slot() const { return slot_; }

 private:
  std::shared_ptr<KeptSlot> slot_;
};

}  // namespace cugfx::detail
