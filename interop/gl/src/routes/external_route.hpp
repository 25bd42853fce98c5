#pragma once

#include <cugfx/internal/exporter.hpp>
#include <cugfx/internal/timelines.hpp>

#include "objects/object.hpp"

namespace cugfx::gl {

/// The router of the external route on OpenGL. OpenGL can import memory and timelines but cannot export them, so they
/// come from a private Vulkan device.
class ExternalRouter final : public detail::TimelineRouter {
 public:
  /// Throws, with the reason, if the route is not available.
  ExternalRouter(const Api& gl, const Uuid& gpu);

  detail::Exporter& exporter() { return exporter_; }
  std::unique_ptr<detail::PeerTimelines> open_timelines(const detail::OsHandle& drawn,
                                                        const detail::OsHandle& freed) override;
  /// Makes the current OpenGL context wait for the hand-overs that another of its share group has made.
  void follow_hand_overs();

 private:
  class Peer;

  std::uint64_t leave_graphics(Objects objects) override;
  void return_to_graphics(Objects objects, std::uint64_t after) override;
  void note_use(const detail::GraphicsObject& object) override {
    static_cast<const Importable&>(object).note_outside_use();
  }
  /// Signals the timeline or waits for it. OpenGL's two functions for that take the same arguments.
  void use_timeline(PFNGLWAITSEMAPHOREEXTPROC operation, GLuint timeline, std::uint64_t value, Objects objects);

  const Api& gl_;
  detail::Exporter& exporter_;
  OwnedName own_timeline_;
  OwnedName cuda_timeline_;
  std::uint64_t submitted_ = 0;
  std::uint64_t awaited_ = 0;
  std::vector<GLuint> buffers_;
  std::vector<GLuint> textures_;
  std::vector<GLenum> layouts_;
};

}  // namespace cugfx::gl
