#include "kernel_registry.hpp"

#include <fatbinary_section.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "fat_binary.hpp"

namespace cugfx::detail {

namespace {

struct Registry {
  std::mutex mutex;
  std::uint64_t binaries_seen = 0;
  std::unordered_map<const void*, DeviceCode> binaries;
  std::unordered_map<const void*, DeviceCode> kernels;
};

/// Never destroyed, because binaries come and go before and after every other static object.
Registry& registry() {
  static auto& instance = *new Registry;
  return instance;
}

}  // namespace

void note_binary(const void* handle, const void* wrapper) {
  const auto& wrapped = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
  if (wrapped.magic != FATBINC_MAGIC || wrapped.data == nullptr) return;
  const std::span bytes = fat_binary_at(wrapped.data);
  if (bytes.empty()) return;
  const std::scoped_lock lock(registry().mutex);
  registry().binaries[handle] = {++registry().binaries_seen, bytes, nullptr};
}

void note_kernel(const void* handle, const void* kernel, const char* entry) {
  const std::scoped_lock lock(registry().mutex);
  const auto binary = registry().binaries.find(handle);
  if (binary == registry().binaries.end()) return;
  // A template's kernel may be in several binaries, which then all hold the same code.
  registry().kernels.try_emplace(kernel, DeviceCode{binary->second.binary_id, binary->second.fat_binary, entry});
}

void note_loaded_kernel(const void* kernel, std::span<const std::byte> code, const char* entry) {
  const std::scoped_lock lock(registry().mutex);
  registry().binaries[kernel] = registry().kernels[kernel] = {++registry().binaries_seen, code, entry};
}

void forget_binary(const void* handle) {
  const std::scoped_lock lock(registry().mutex);
  const auto binary = registry().binaries.extract(handle);
  if (!binary) return;
  std::erase_if(registry().kernels,
                [&](const auto& kernel) { return kernel.second.binary_id == binary.mapped().binary_id; });
}

std::optional<DeviceCode> find_device_code(const void* kernel) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().kernels.find(kernel);
  return found == registry().kernels.end() ? std::nullopt : std::optional(found->second);
}

bool is_loaded(std::uint64_t binary_id) {
  const std::scoped_lock lock(registry().mutex);
  return std::ranges::any_of(registry().binaries,
                             [&](const auto& binary) { return binary.second.binary_id == binary_id; });
}

}  // namespace cugfx::detail
