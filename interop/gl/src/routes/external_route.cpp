#include "routes/external_route.hpp"

#include <cugfx/internal/fail.hpp>

#ifdef CUGFX_HAS_VULKAN
#include <cugfx/internal/vulkan_exporter.hpp>
#endif

namespace cugfx::gl {

using detail::fail;
using detail::OsHandle;

namespace {

detail::Exporter& exporter_for(const Api& gl, [[maybe_unused]] const Uuid& gpu) {
  if (gl.EXT_memory_object_fd == 0 || gl.EXT_semaphore_fd == 0 || gl.NV_timeline_semaphore == 0)
    fail(ErrorCode::opengl, {},
         "OpenGL lacks GL_EXT_memory_object_fd, GL_EXT_semaphore_fd or GL_NV_timeline_semaphore");
#ifdef CUGFX_HAS_VULKAN
  return vk::open_exporter(gpu);
#else
  fail(ErrorCode::vulkan, {}, "cugfx was built without Vulkan, which allocates the memory");
#endif
}

OwnedName import_timeline(const Api& gl, const OsHandle& handle) {
  OwnedName semaphore(gl, gl.CreateSemaphoresNV, gl.DeleteSemaphoresEXT);
  const GLint type = GL_SEMAPHORE_TYPE_TIMELINE_NV;
  gl.SemaphoreParameterivNV(semaphore, GL_SEMAPHORE_TYPE_NV, &type);
  import_descriptor(gl, handle.get(), "a semaphore",
                    [&](int fd) { gl.ImportSemaphoreFdEXT(semaphore, GL_HANDLE_TYPE_OPAQUE_FD_EXT, fd); });
  return semaphore;
}

}  // namespace

class ExternalRouter::Peer final : public detail::PeerTimelines {
 public:
  Peer(ExternalRouter& router, const OsHandle& drawn, const OsHandle& freed)
      : router_(router),
        drawn_(import_timeline(router.gl_, drawn)),
        freed_(import_timeline(router.gl_, freed)),
        drawn_on_host_(router.exporter_.open_timeline(drawn)) {}

  void give(Objects objects, std::uint64_t freed) override {
    router_.use_timeline(router_.gl_.SignalSemaphoreEXT, freed_, freed, objects);
    router_.gl_.Flush();
  }

  void take(const detail::GraphicsObject& object, std::uint64_t frame) override {
    router_.use_timeline(router_.gl_.WaitSemaphoreEXT, drawn_, frame, std::array{&object});
    router_.note_use(object);
  }

  detail::HostTimeline drawn() override { return drawn_on_host_; }

  void finish() noexcept override {
    if (router_.gl_.is_current()) router_.gl_.Finish();
  }

 private:
  ExternalRouter& router_;
  OwnedName drawn_;
  OwnedName freed_;
  detail::HostTimeline drawn_on_host_;
};

std::unique_ptr<detail::PeerTimelines> ExternalRouter::open_timelines(const OsHandle& drawn, const OsHandle& freed) {
  return std::make_unique<Peer>(*this, drawn, freed);
}

ExternalRouter::ExternalRouter(const Api& gl, const Uuid& gpu) : gl_(gl), exporter_(exporter_for(gl, gpu)) {
  OsHandle own = exporter_.make_timeline().handle;
  detail::ExportedTimeline of_cuda = exporter_.make_timeline();
  own_timeline_ = import_timeline(gl, own);
  cuda_timeline_ = import_timeline(gl, of_cuda.handle);
  import_timelines(std::move(own), std::move(of_cuda));
}

void ExternalRouter::use_timeline(PFNGLWAITSEMAPHOREEXTPROC operation, GLuint timeline, std::uint64_t value,
                                  Objects objects) {
  buffers_.clear();
  textures_.clear();
  for (const detail::GraphicsObject* each : objects) {
    const auto& object = *static_cast<const GlObject*>(each);
    (object.target() == GL_COPY_WRITE_BUFFER ? buffers_ : textures_).push_back(object.id());
  }
  layouts_.resize(textures_.size(), GL_LAYOUT_GENERAL_EXT);
  gl_.SemaphoreParameterui64vEXT(timeline, GL_TIMELINE_SEMAPHORE_VALUE_NV, &value);
  operation(timeline, static_cast<GLuint>(buffers_.size()), buffers_.data(), static_cast<GLuint>(textures_.size()),
            textures_.data(), layouts_.data());
}

std::uint64_t ExternalRouter::leave_graphics(Objects objects) {
  use_timeline(gl_.SignalSemaphoreEXT, own_timeline_, ++submitted_, objects);
  gl_.Flush();
  return submitted_;
}

void ExternalRouter::return_to_graphics(Objects objects, std::uint64_t after) {
  use_timeline(gl_.WaitSemaphoreEXT, cuda_timeline_, after, objects);
  awaited_ = std::max(awaited_, after);
}

void ExternalRouter::follow_hand_overs() {
  use_timeline(gl_.WaitSemaphoreEXT, own_timeline_, submitted_, {});
  use_timeline(gl_.WaitSemaphoreEXT, cuda_timeline_, awaited_, {});
}

}  // namespace cugfx::gl
