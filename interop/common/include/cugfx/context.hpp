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

/// The base of `gl::Context` and `vk::Context`: a `Runner` that also shares images and buffers with a graphics API. It
/// hands the resources that a graph uses to CUDA for each `run`, and gives them back to graphics afterwards.
///
/// `run` and `map` take effect after the graphics work already submitted, and before whatever is submitted next.
///
/// One thread at a time may use a context, its graphs and its resources, but any thread may drop a resource, even with
/// frames in flight. The context releases it at a later call, once the GPU is done with it. A resource may outlive its
/// context, and is then unusable.
class Context : public Runner {
 public:
  /// Hands the resources to CUDA, all in one step, for work that you queue on `stream` yourself. They go back to
  /// graphics when the mapping ends. Working memory may be among them.
  ///
  /// Throws `already_mapped` if a resource is mapped already, `wrong_context` if another context shares it, and
  /// `access_denied` if an entry asks for more access than the resource is shared with.
  [[nodiscard]] Mapping map(std::span<const MapEntry> entries, cudaStream_t stream = cudaStreamLegacy);
  [[nodiscard]] Mapping map(std::initializer_list<MapEntry> entries, cudaStream_t stream = cudaStreamLegacy) {
    return map(std::span(entries), stream);
  }

  /// Says how a resource's contents get between CUDA and graphics, and why no faster route was taken. Throws
  /// `wrong_context` unless this context shares the resource.
  [[nodiscard]] RouteInfo route(const Handle& shared) const;
  [[nodiscard]] const std::string& graphics_device_name() const;
  /// Returns the UUID of the device that runs the graphics, or nothing if the OpenGL driver does not report one.
  [[nodiscard]] std::optional<Uuid> graphics_device_uuid() const;

 protected:
  explicit Context(std::shared_ptr<detail::ContextState> context);
  [[nodiscard]] detail::ContextState& context_state() const;
};

}  // namespace cugfx
