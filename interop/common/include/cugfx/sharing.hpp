#pragma once

#include <optional>
#include <string>

#include <cugfx/access.hpp>

namespace cugfx {

/// How a resource's contents get between CUDA and the graphics API.
enum class Route : std::uint8_t {
  external,    ///< Vulkan memory that CUDA imports; no copy
  registered,  ///< a GL object that CUDA maps; no copy
  staged,      ///< a twin on the CUDA side, copied through host memory at each hand-over
};

std::string_view to_string(Route route);

struct RouteInfo {
  Route route{};
  /// Why the route is `staged`, or empty.
  std::string reason{};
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
};

}  // namespace cugfx
