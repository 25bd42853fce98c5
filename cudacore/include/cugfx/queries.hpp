#pragma once

// CUDA's queries and settings, with errors as exceptions. `Device` has those of a device.

#include <compare>

#include <cugfx/detail/raw_slice.hpp>
#include <cugfx/device.hpp>

namespace cugfx {

struct Version {
  int major_number = 0;
  int minor_number = 0;

  friend auto operator<=>(const Version&, const Version&) = default;
};

/// The newest CUDA that the driver supports, or none if there is no driver.
std::optional<Version> driver_version();
/// The runtime that cugfx was built with.
Version runtime_version();
std::string to_string(const Version& version);

cudaPointerAttributes pointer_attributes(const void* pointer);
/// Ordinary host memory is `cudaMemoryTypeUnregistered`.
inline cudaMemoryType memory_type(const void* pointer) { return pointer_attributes(pointer).type; }

/// A `__global__` function, on the current device.
class Kernel {
 public:
  template <class... Parameters>
  Kernel(void (*function)(Parameters...)) : function_(reinterpret_cast<const void*>(function)) {}

  [[nodiscard]] cudaFuncAttributes attributes() const;
  /// The size that `__cluster_dims__` fixed, if any.
  [[nodiscard]] std::optional<dim3> required_cluster_size() const;
  /// The most blocks in a cluster that the device can run with this block size; 1 before sm_90.
  [[nodiscard]] int max_cluster_size(dim3 block, std::size_t shared_bytes = 0) const;

  /// Set these before a graph that launches the kernel first runs.
  void set_cache_preference(cudaFuncCache preference) const;
  /// A percentage, or one of `cudaSharedCarveout`.
  void set_shared_memory_carveout(int percent) const;

 private:
  const void* function_;
};

/// The pages that a unified buffer or slice spans. Where a place is asked for, no device means the host.
class ManagedRange {
 public:
  /// Throws for memory of another kind.
  ManagedRange(const detail::RawSlice& slice);

  void advise(cudaMemoryAdvise advice, std::optional<Device> place = {}) const;
  void prefetch(std::optional<Device> place, cudaStream_t stream = cudaStreamLegacy) const;

  [[nodiscard]] bool read_mostly() const;
  /// A device's ordinal, `cudaCpuDeviceId`, or `cudaInvalidDeviceId` for none or several.
  [[nodiscard]] int preferred_location() const;
  [[nodiscard]] int last_prefetch_location() const;
  [[nodiscard]] std::vector<int> accessed_by() const;

 private:
  [[nodiscard]] std::vector<int> attribute(cudaMemRangeAttribute which, std::size_t count = 1) const;

  detail::RawSlice slice_;
};

/// Has kernels that are launched on the stream keep this much of the slice in the L2 cache. The window is cut to
/// the device's largest. Make room first, with `Device::set_limit(cudaLimitPersistingL2CacheSize, bytes)`.
void set_access_policy(cudaStream_t stream, const detail::RawSlice& slice, float hit_ratio = 1,
                       cudaAccessProperty hit = cudaAccessPropertyPersisting,
                       cudaAccessProperty miss = cudaAccessPropertyStreaming);
cudaAccessPolicyWindow access_policy(cudaStream_t stream);
/// Removes the stream's window, and makes every persisting line of the current device normal again.
void reset_access_policy(cudaStream_t stream);

}  // namespace cugfx
