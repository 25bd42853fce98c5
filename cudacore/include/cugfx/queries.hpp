#pragma once

// Wraps CUDA's queries and settings so that a failure throws an `Error`. Those that concern a device are in `Device`.

#include <compare>

#include <cugfx/detail/raw_slice.hpp>
#include <cugfx/device.hpp>

namespace cugfx {

struct Version {
  int major_number = 0;
  int minor_number = 0;

  friend auto operator<=>(const Version&, const Version&) = default;
};

/// Returns the newest version of CUDA that the driver supports, or nothing if there is no driver.
std::optional<Version> driver_version();
/// Returns the version of the CUDA runtime that cugfx was built with.
Version runtime_version();
std::string to_string(const Version& version);

cudaPointerAttributes pointer_attributes(const void* pointer);
/// Returns the kind of memory that a pointer points into. Ordinary host memory is `cudaMemoryTypeUnregistered`.
inline cudaMemoryType memory_type(const void* pointer) { return pointer_attributes(pointer).type; }

/// Queries and configures a `__global__` function on the current device. It holds only the function's address.
class Kernel {
 public:
  template <class... Parameters>
  Kernel(void (*function)(Parameters...)) : function_(reinterpret_cast<const void*>(function)) {}

  [[nodiscard]] cudaFuncAttributes attributes() const;
  /// Returns the cluster size that `__cluster_dims__` fixed, or nothing if the kernel has none.
  [[nodiscard]] std::optional<dim3> required_cluster_size() const;
  /// Returns the most blocks of this size that the device can run as one cluster. Before sm_90 that is 1.
  [[nodiscard]] int max_cluster_size(dim3 block, std::size_t shared_bytes = 0) const;

  /// Call this and `set_shared_memory_carveout` before the first run of any graph that launches the kernel.
  void set_cache_preference(cudaFuncCache preference) const;
  /// Sets the preferred carve-out of shared memory, as a percentage or as a value of `cudaSharedCarveout`.
  void set_shared_memory_carveout(int percent) const;

 private:
  const void* function_;
};

/// Gives advice on, prefetches and queries the pages that a unified buffer or slice spans. It keeps the buffer alive.
/// Where a call takes a `place`, an empty one means the host.
class ManagedRange {
 public:
  /// Throws `invalid_argument` if the slice is not in unified memory.
  ManagedRange(const detail::RawSlice& slice);

  void advise(cudaMemoryAdvise advice, std::optional<Device> place = {}) const;
  void prefetch(std::optional<Device> place, cudaStream_t stream = cudaStreamLegacy) const;

  [[nodiscard]] bool read_mostly() const;
  /// These two return a device's ordinal or `cudaCpuDeviceId`. They return `cudaInvalidDeviceId` if the pages have no
  /// such location, or do not all have the same one.
  [[nodiscard]] int preferred_location() const;
  [[nodiscard]] int last_prefetch_location() const;
  /// Lists the places that were given the advice `cudaMemAdviseSetAccessedBy`, as ordinals or `cudaCpuDeviceId`.
  [[nodiscard]] std::vector<int> accessed_by() const;

 private:
  [[nodiscard]] std::vector<int> attribute(cudaMemRangeAttribute which, std::size_t count = 1) const;

  detail::RawSlice slice_;
};

/// Asks kernels that are launched on the stream to keep the fraction `hit_ratio` of the slice in the L2 cache. It does
/// not apply to a graph's passes. A slice that exceeds the device's largest window is cut to that size. Make room in
/// the cache first, with `Device::set_limit(cudaLimitPersistingL2CacheSize, bytes)`.
void set_access_policy(cudaStream_t stream, const detail::RawSlice& slice, float hit_ratio = 1,
                       cudaAccessProperty hit = cudaAccessPropertyPersisting,
                       cudaAccessProperty miss = cudaAccessPropertyStreaming);
cudaAccessPolicyWindow access_policy(cudaStream_t stream);
/// Removes the stream's window, and makes every persisting cache line of the current device normal again.
void reset_access_policy(cudaStream_t stream);

}  // namespace cugfx
