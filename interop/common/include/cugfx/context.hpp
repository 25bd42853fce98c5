#pragma once

#include <initializer_list>

#include <cugfx/core.hpp>
#include <cugfx/mapping.hpp>
#include <cugfx/ring.hpp>
#include <cugfx/sharing.hpp>

namespace cugfx {

namespace detail {
class ContextState;
}

/// What the OpenGL and Vulkan contexts have in common.
///
/// `run` and `map` take effect after the graphics work already submitted, and before whatever is submitted
/// next. Resources may be dropped on any thread and may outlive their context, which leaves them unusable.
class Context : public Runner {
 public:
  /// Hands the resources to CUDA, in one step, for work on `stream`. Working memory may be among them.
  [[nodiscard]] Mapping map(std::span<const MapEntry> entries, cudaStream_t stream = cudaStreamLegacy);
  [[nodiscard]] Mapping map(std::initializer_list<MapEntry> entries, cudaStream_t stream = cudaStreamLegacy) {
    return map(std::span(entries), stream);
  }

  /// Of a resource that this context shares.
  [[nodiscard]] RouteInfo route(const Handle& shared) const;
  [[nodiscard]] const std::string& graphics_device_name() const;
  /// None where OpenGL does not tell.
  [[nodiscard]] std::optional<Uuid> graphics_device_uuid() const;

 protected:
  explicit Context(std::shared_ptr<detail::ContextState> context);
  [[nodiscard]] detail::ContextState& context_state() const;
};

}  // namespace cugfx
