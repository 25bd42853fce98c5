#include <algorithm>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/names.hpp>
#include <cugfx/queries.hpp>

namespace cugfx {

namespace {

Version version_of(int packed) { return {packed / 1000, packed % 1000 / 10}; }

}  // namespace

std::optional<Version> driver_version() {
  int packed = 0;
  detail::ignore(cudaDriverGetVersion(&packed));
  return packed == 0 ? std::nullopt : std::optional(version_of(packed));
}

Version runtime_version() { return version_of(CUDART_VERSION); }

std::string to_string(const Version& version) { return detail::text(version.major_number, '.', version.minor_number); }

cudaPointerAttributes pointer_attributes(const void* pointer) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), "query a pointer");
  return attributes;
}

cudaMemoryType detail::memory_type_at(const void* address) noexcept {
  cudaPointerAttributes attributes{};
  ignore(cudaPointerGetAttributes(&attributes, address));
  return attributes.type;
}

cudaFuncAttributes Kernel::attributes() const {
  const DeviceScope scope(Device::current());
  return detail::attributes_of(function_, {});
}

std::optional<dim3> Kernel::required_cluster_size() const {
  const cudaFuncAttributes kernel = attributes();
  if (kernel.requiredClusterWidth == 0) return std::nullopt;
  const auto side = [](int blocks) { return static_cast<unsigned>(blocks); };
  return dim3(side(kernel.requiredClusterWidth), side(kernel.requiredClusterHeight), side(kernel.requiredClusterDepth));
}

int Kernel::max_cluster_size(dim3 block, std::size_t shared_bytes) const {
  if (Device::current().attribute(cudaDevAttrClusterLaunch) == 0) return 1;
  const cudaLaunchConfig_t launch{
      .gridDim = required_cluster_size().value_or(1), .blockDim = block, .dynamicSmemBytes = shared_bytes};
  int size = 0;
  check(cudaOccupancyMaxPotentialClusterSize(&size, function_, &launch), "query a kernel's cluster size");
  return size;
}

void Kernel::set_cache_preference(cudaFuncCache preference) const {
  const DeviceScope scope(Device::current());
  check(cudaFuncSetCacheConfig(function_, preference), "set a kernel's cache preference to " + name_of(preference));
}

void Kernel::set_shared_memory_carveout(int percent) const {
  const DeviceScope scope(Device::current());
  check(cudaFuncSetAttribute(function_, cudaFuncAttributePreferredSharedMemoryCarveout, percent),
        detail::text("set a kernel's shared memory carve-out to ", percent));
}

}  // namespace cugfx
