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

/// A CUDA device. cugfx always works in its primary context.
class Device {
 public:
  /// Throws `no_cuda_device`, with the cause, when there is no such device.
  explicit Device(int ordinal);

  /// Empty on a machine with no NVIDIA driver or GPU.
  static std::vector<Device> all();
  static Device current();
  static std::optional<Device> with_uuid(const Uuid& uuid);

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Uuid uuid() const;
  [[nodiscard]] cudaDeviceProp properties() const;
  [[nodiscard]] int attribute(cudaDeviceAttr which) const;
  [[nodiscard]] cudaComputeMode compute_mode() const;

  /// Limits and the cache preference belong to this process's use of the device.
  [[nodiscard]] std::size_t limit(cudaLimit which) const;
  void set_limit(cudaLimit which, std::size_t value) const;
  [[nodiscard]] cudaFuncCache cache_preference() const;
  void set_cache_preference(cudaFuncCache preference) const;

  friend bool operator==(Device, Device) = default;

 private:
  int ordinal_;
};

/// Makes a device's primary context current for a scope, and then restores the context that was current, whoever made
/// it. With no device it makes no CUDA call.
class DeviceScope {
 public:
  explicit DeviceScope(std::optional<Device> device) noexcept;

 private:
  std::optional<detail::ContextScope> scope_;
};

}  // namespace cugfx
