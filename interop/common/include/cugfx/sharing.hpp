#pragma once

#include <optional>
#include <string>

#include <cugfx/access.hpp>

namespace cugfx {

/// How a resource's contents get between CUDA and the graphics API.
enum class Route : std::uint8_t {
  external,    ///< CUDA imports memory that Vulkan exported. Nothing is copied.
  registered,  ///< CUDA registers and maps an OpenGL object. Nothing is copied.
  staged,      ///< CUDA works on a copy of its own, and the contents are copied at each hand-over.
};

std::string_view to_string(Route route);

/// The route that a shared resource takes, as `Context::route` reports it.
struct RouteInfo {
  Route route{};
  /// Says why a faster route was not taken, or is empty.
  std::string reason{};
  /// Set if the staged route's copies go through host memory instead of staying on the GPU.
  bool through_host = false;
};

/// Says how a resource is shared. It holds CUDA's register flags, which mean the same on every graphics API, and the
/// choice of route. A use that `access` or `surface` forbids throws `access_denied`.
struct Sharing {
  Access access = Access::read_write;
  /// Allows surface loads and stores. `for_each_pixel`, fills and copies of an image need them.
  bool surface = true;
  /// Allows `TextureView::gather` and `tex2Dgather`.
  bool gather = true;
  /// The route to take. By default cugfx takes the fastest one that works. If a route that is named here cannot be
  /// used, the call throws `unsupported_route` with the reason.
  std::optional<Route> route{};
  /// If set, a resource that would be staged throws `unsupported_route` with the reason instead.
  bool zero_copy = false;
  /// If set, the resource is staged through host memory, even where CUDA and graphics run on the same GPU.
  bool through_host = false;
};

/// Memory that Vulkan exported as an opaque file descriptor. It must be on the same GPU, and may come from another
/// process. Ordering your work with the exporter's is up to you.
struct ExternalMemory {
  /// The caller keeps ownership of the descriptor, and may close it once the import has returned.
  int fd = -1;
  /// The size in bytes of the whole allocation.
  std::uint64_t size = 0;
  /// The byte offset of the resource within the allocation.
  std::uint64_t offset = 0;
  /// Set this if the memory was allocated with `VkMemoryDedicatedAllocateInfo`.
  bool dedicated = false;
  /// The `memoryTypeIndex` that the memory was allocated with, because a Vulkan context must import it as that type. By
  /// default cugfx assumes the first device-local type that suits the resource, which is what most allocators choose.
  std::optional<std::uint32_t> memory_type{};
};

}  // namespace cugfx
