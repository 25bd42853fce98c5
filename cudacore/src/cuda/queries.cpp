#include <algorithm>

#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>
#include <cugfx/names.hpp>
#include <cugfx/queries.hpp>

namespace cugfx {

using detail::fail;

namespace {

Version version_of(int packed) { return {packed / 1000, packed % 1000 / 10}; }

/// From the slice's first element to its last, padding included.
std::span<std::byte> bytes_spanned(const detail::RawSlice& slice) {
  if (slice.own_space() != detail::Space::cuda)
    fail(ErrorCode::unreachable_memory, slice.name(), "it is the host executor's memory");
  const detail::Region region = slice.resolve(detail::Space::cuda);
  const Extent& extent = region.extent;
  if (extent.empty()) fail(ErrorCode::invalid_argument, slice.name(), "it is empty");
  return {region.data,
          (extent.width + ((extent.height - 1) * region.pitch) + ((extent.depth - 1) * region.slice_pitch)) *
              region.element_size};
}

cudaMemLocation location_of(std::optional<Device> place) {
  return {place ? cudaMemLocationTypeDevice : cudaMemLocationTypeHost, place ? place->ordinal() : 0};
}

void set_window(cudaStream_t stream, const cudaAccessPolicyWindow& window, std::string_view name) {
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = window;
  check(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value), "set an access policy window",
        name);
}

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

ManagedRange::ManagedRange(const detail::RawSlice& slice) : slice_(slice) {
  if (slice.resource()->source().memory() != Memory::unified)
    fail(ErrorCode::invalid_argument, slice.name(), "it is not unified memory");
}

void ManagedRange::advise(cudaMemoryAdvise advice, std::optional<Device> place) const {
  const std::span bytes = bytes_spanned(slice_);
  check(cudaMemAdvise(bytes.data(), bytes.size(), advice, location_of(place)), "give the advice " + name_of(advice),
        slice_.name());
}

void ManagedRange::prefetch(std::optional<Device> place, cudaStream_t stream) const {
  const std::span bytes = bytes_spanned(slice_);
  check(cudaMemPrefetchAsync(bytes.data(), bytes.size(), location_of(place), 0, stream), "prefetch it", slice_.name());
}

std::vector<int> ManagedRange::attribute(cudaMemRangeAttribute which, std::size_t count) const {
  const std::span bytes = bytes_spanned(slice_);
  std::vector<int> values(count);
  check(cudaMemRangeGetAttribute(values.data(), count * sizeof(int), which, bytes.data(), bytes.size()),
        "query " + name_of(which), slice_.name());
  return values;
}

bool ManagedRange::read_mostly() const { return attribute(cudaMemRangeAttributeReadMostly).front() != 0; }

int ManagedRange::preferred_location() const { return attribute(cudaMemRangeAttributePreferredLocation).front(); }

int ManagedRange::last_prefetch_location() const {
  return attribute(cudaMemRangeAttributeLastPrefetchLocation).front();
}

std::vector<int> ManagedRange::accessed_by() const {
  std::vector<int> places = attribute(cudaMemRangeAttributeAccessedBy, Device::all().size() + 1);
  std::erase(places, cudaInvalidDeviceId);
  return places;
}

void set_access_policy(cudaStream_t stream, const detail::RawSlice& slice, float hit_ratio, cudaAccessProperty hit,
                       cudaAccessProperty miss) {
  const std::span bytes = bytes_spanned(slice);
  const auto largest = static_cast<std::size_t>(Device::current().attribute(cudaDevAttrMaxAccessPolicyWindowSize));
  set_window(stream, {bytes.data(), std::min(bytes.size(), largest), hit_ratio, hit, miss}, slice.name());
}

cudaAccessPolicyWindow access_policy(cudaStream_t stream) {
  cudaStreamAttrValue value{};
  check(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value), "query an access policy window");
  return value.accessPolicyWindow;
}

void reset_access_policy(cudaStream_t stream) {
  set_window(stream, {}, {});
  check(cudaCtxResetPersistingL2Cache(), "reset the L2 cache's persisting lines");
}

}  // namespace cugfx
