#include <cstring>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/device.hpp>

#include "fail.hpp"

namespace cugfx {

namespace {

cudaDeviceProp properties_of(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "query the CUDA device");
  return properties;
}

int require_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return count;
  detail::ignore(status);
  detail::fail(ErrorCode::no_cuda_device, {}, "no usable NVIDIA GPU (", cudaGetErrorString(status),
               "); the host executor runs without one");
}

}  // namespace

Device::Device(int ordinal) : ordinal_(ordinal) {
  const int count = require_devices();
  if (ordinal < 0 || ordinal >= count) {
    detail::fail(ErrorCode::no_cuda_device, {}, "there is no CUDA device ", ordinal, "; this machine has ", count);
  }
}

std::vector<Device> Device::all() {
  int count = 0;
  detail::ignore(cudaGetDeviceCount(&count));
  std::vector<Device> devices;
  devices.reserve(static_cast<std::size_t>(count));
  for (int ordinal = 0; ordinal < count; ++ordinal) devices.emplace_back(ordinal);
  return devices;
}

Device Device::current() {
  require_devices();
  int ordinal = 0;
  check(cudaGetDevice(&ordinal), "query the current CUDA device");
  return Device(ordinal);
}

std::optional<Device> Device::with_uuid(const Uuid& uuid) {
  for (const Device device : all()) {
    if (device.uuid() == uuid) return device;
  }
  return std::nullopt;
}

std::string Device::name() const { return properties_of(ordinal_).name; }

Uuid Device::uuid() const {
  Uuid uuid{};
  std::memcpy(uuid.data(), properties_of(ordinal_).uuid.bytes, uuid.size());
  return uuid;
}

DeviceScope::DeviceScope(std::optional<Device> device) noexcept {
  if (!device) return;
  int current = device->ordinal();
  detail::ignore(cudaGetDevice(&current));
  if (current == device->ordinal()) return;
  detail::ignore(cudaSetDevice(device->ordinal()));
  previous_ = current;
}

DeviceScope::~DeviceScope() {
  if (previous_) detail::ignore(cudaSetDevice(*previous_));
}

}  // namespace cugfx
