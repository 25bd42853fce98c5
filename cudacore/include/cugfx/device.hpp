#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

  friend bool operator==(Device, Device) = default;

 private:
  int ordinal_;
};

/// Makes a device current for a scope. With no device it makes no CUDA call.
class DeviceScope {
 public:
  explicit DeviceScope(std::optional<Device> device) noexcept;
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  std::optional<int> previous_;
};

}  // namespace cugfx
