#include <cstring>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/device.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/names.hpp>

#include "cuda/cuda_context.hpp"

namespace cugfx {

namespace {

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

std::string Device::name() const { return properties().name; }

Uuid Device::uuid() const {
  Uuid uuid{};
  std::memcpy(uuid.data(), properties().uuid.bytes, uuid.size());
  return uuid;
}

cudaDeviceProp Device::properties() const {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal_), "query the CUDA device");
  return properties;
}

int Device::attribute(cudaDeviceAttr which) const {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, ordinal_), "query an attribute of the CUDA device");
  return value;
}

cudaComputeMode Device::compute_mode() const { return static_cast<cudaComputeMode>(attribute(cudaDevAttrComputeMode)); }

std::size_t Device::limit(cudaLimit which) const {
  const DeviceScope scope(*this);
  std::size_t value = 0;
  check(cudaDeviceGetLimit(&value, which), "query it", name_of(which));
  return value;
}

void Device::set_limit(cudaLimit which, std::size_t value) const {
  const DeviceScope scope(*this);
  check(cudaDeviceSetLimit(which, value), detail::text("set it to ", value), name_of(which));
}

cudaFuncCache Device::cache_preference() const {
  const DeviceScope scope(*this);
  cudaFuncCache preference{};
  check(cudaDeviceGetCacheConfig(&preference), "query the device's cache preference");
  return preference;
}

void Device::set_cache_preference(cudaFuncCache preference) const {
  const DeviceScope scope(*this);
  check(cudaDeviceSetCacheConfig(preference), "set the device's cache preference");
}

DeviceScope::DeviceScope(std::optional<Device> device) noexcept {
  if (device) scope_.emplace(detail::primary_context(*device));
}

}  // namespace cugfx
