#pragma once

// What keeps memory from being reused while a kernel that cugfx knows nothing of may still use it.

#include <cugfx/device.hpp>

namespace cugfx::detail {

/// Waits for the work on all of the device's streams, and spoils no capture. It comes before the destruction of what
/// any stream may still be using. During a stall both are postponed, in order.
void finish_before_clean_up(std::optional<Device> device) noexcept;

/// Frees device memory after the next such wait. It waits by itself only once much memory has gathered.
void free_after_next_finish(Device device, void* memory, std::size_t bytes) noexcept;

/// Has that memory freed now, with a wait. False if there is none.
bool release_unfreed(Device device) noexcept;

}  // namespace cugfx::detail
