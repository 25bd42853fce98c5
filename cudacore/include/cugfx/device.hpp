#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <cugfx/detail/cuda_owner.hpp>

namespace cugfx {

using Uuid = std::array<std::uint8_t, 16>;

/// Names a CUDA device. It holds only the device's ordinal, so it is cheap to copy and any thread may use it. cugfx
/// always works in the device's primary context.
class Device {
 public:
  /// Throws `no_cuda_device` if there is no such device. The message gives the cause.
  explicit Device(int ordinal);

  /// Lists the CUDA devices. The list is empty on a machine with no NVIDIA driver or GPU.
  static std::vector<Device> all();
  /// Returns the calling thread's current device. Throws `no_cuda_device` if the machine has none.
  static Device current();
  /// Finds the device with this UUID, such as one that Vulkan or OpenGL reports. Returns nothing if none has it.
  static std::optional<Device> with_uuid(const Uuid& uuid);

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Uuid uuid() const;
  [[nodiscard]] cudaDeviceProp properties() const;
  [[nodiscard]] int attribute(cudaDeviceAttr which) const;
  [[nodiscard]] cudaComputeMode compute_mode() const;

  /// The limits and the cache preference apply only to this process's use of the device.
  [[nodiscard]] std::size_t limit(cudaLimit which) const;
  void set_limit(cudaLimit which, std::size_t value) const;
  [[nodiscard]] cudaFuncCache cache_preference() const;
  void set_cache_preference(cudaFuncCache preference) const;

  friend bool operator==(Device, Device) = default;

 private:
  int ordinal_;
};

/// Makes a device's primary context current on this thread until the end of the scope. It then restores the context
/// that was current before, even one that another library made. Given no device, it makes no CUDA call.
class DeviceScope {
 public:
  explicit DeviceScope(std::optional<Device> device) noexcept;

 private:
  std::optional<detail::ContextScope> scope_;
};

}  // namespace cugfx
