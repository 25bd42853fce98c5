#pragma once

#include <optional>
#include <string>

#include <cugfx/access.hpp>

namespace cugfx {

/// How a resource's contents get between CUDA and the graphics API.
enum class Route : std::uint8_t {
  external,    ///< exported Vulkan memory that CUDA imports; no copy
  registered,  ///< a GL object that CUDA maps; no copy
  staged,      ///< a twin on the CUDA side, copied at each hand-over
};

std::string_view to_string(Route route);

struct RouteInfo {
  Route route{};
  /// Why a faster route was not taken, or empty.
  std::string reason{};
  /// The staged route's copies go through host memory, and not from one part of the GPU's to another.
  bool through_host = false;
};

/// CUDA's register flags, with one meaning on every API, and the choice of route.
struct Sharing {
  Access access = Access::read_write;
  /// Surface load and store, which `for_each_pixel`, fills and copies of an image need.
  bool surface = true;
  /// `TextureView::gather` and `tex2Dgather`.
  bool gather = true;
  /// By default the fastest that works. A route named here is used, or refused with the reason.
  std::optional<Route> route{};
  /// Refuses, with the reason, a resource that would be staged.
  bool zero_copy = false;
  /// Stages through host memory, even where both sides share a GPU.
  bool through_host = false;
};

/// Memory that Vulkan exported as an opaque file descriptor, perhaps in another process, on the same GPU.
struct ExternalMemory {
  /// It stays the caller's, and may be closed once it has been imported.
  int fd = -1;
  /// Of the whole allocation.
  std::uint64_t size = 0;
  /// Of the resource in it.
  std::uint64_t offset = 0;
  /// It was allocated with `VkMemoryDedicatedAllocateInfo`.
  bool dedicated = false;
  /// The `memoryTypeIndex` that it was allocated with, which a Vulkan context must import it as. By default that is
  /// taken to be the first device-local type that suits the resource, as most allocators choose.
  std::optional<std::uint32_t> memory_type{};
};

}  // namespace cugfx
