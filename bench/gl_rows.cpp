#include <glad/gl.h>

#include <cuda_gl_interop.h>

#include <array>

#include <cugfx/testing/gl_device.hpp>

#include "stamp_frame.hpp"

namespace cugfx::bench {

namespace {

struct Attachment {
  GLuint texture = 0;
  GLuint framebuffer = 0;

  Attachment(int width, int height) {
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, width, height);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
  }
};

struct LoadedDevice : testing::GlDevice {
  LoadedDevice() : GlDevice({.debug = false}) { gladLoadGL(get_proc_address); }
};

/// The baseline maps, launches on a surface that it has kept, and unmaps.
class GlContest final : public StampContest {
 public:
  explicit GlContest(Interface interface) : stamper_(context_, image_, interface) {
    check(cudaGraphicsGLRegisterImage(registration_.put(), raw_.texture, GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsSurfaceLoadStore),
          "register a texture");
    check(cudaGraphicsResourceSetMapFlags(registration_.get(), cudaGraphicsMapFlagsWriteDiscard), "set map flags");
  }

  Trial baseline() override {
    return time_frames([this](std::size_t frame, std::uint32_t stamp) {
      keep_pace(frame);
      cudaGraphicsResource_t resource = registration_.get();
      cudaArray_t array = nullptr;
      check(cudaGraphicsMapResources(1, &resource, stream_), "map");
      check(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0), "get the array");
      if (std::exchange(array_, array) != array) {
        surface_ = std::make_unique<Surface>(Array::borrow(array));
      }
      launch_stamp(surface_->native(), stamp, stream_);
      check(cudaGraphicsUnmapResources(1, &resource, stream_), "unmap");
      show(raw_, frame);
    });
  }

  Trial with_cugfx() override {
    return time_frames([this](std::size_t frame, std::uint32_t stamp) {
      keep_pace(frame);
      stamper_.stamp(stamp);
      show(shared_, frame);
    });
  }

 private:
  void keep_pace(std::size_t frame) {
    GLsync oldest = std::exchange(fences_.at(frame % fences_.size()), nullptr);
    if (oldest == nullptr) return;
    glClientWaitSync(oldest, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(oldest);
  }

  void show(const Attachment& source, std::size_t frame) {
    glBlitNamedFramebuffer(source.framebuffer, corner_.framebuffer, stamp_width - corner_side,
                           stamp_height - corner_side, stamp_width, stamp_height, 0, 0, corner_side, corner_side,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glCopyImageSubData(corner_.texture, GL_TEXTURE_2D, 0, corner_side - 1, corner_side - 1, 0, log_.texture,
                       GL_TEXTURE_2D, 0, static_cast<GLint>(frame), 0, 0, 1, 1, 1);
    fences_.at(frame % fences_.size()) = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
  }

  void finish_frames() override { glFinish(); }

  std::vector<std::uint32_t> read_log() override {
    std::vector<std::uint32_t> log(stamp_frames);
    glGetTextureImage(log_.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, stamp_frames * sizeof(std::uint32_t), log.data());
    return log;
  }

  LoadedDevice device_;
  Attachment raw_{stamp_width, stamp_height};
  Attachment shared_{stamp_width, stamp_height};
  Attachment corner_{corner_side, corner_side};
  Attachment log_{stamp_frames, 1};
  std::array<GLsync, most_frames_in_flight> fences_{};
  gl::Context context_{testing::GlDevice::get_proc_address};
  gl::Image image_ = context_.register_texture(shared_.texture);
  Stamper stamper_;
  Stream stream_{cudaStreamNonBlocking};
  detail::CudaOwner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registration_;
  cudaArray_t array_ = nullptr;
  std::unique_ptr<Surface> surface_;
};

}  // namespace

std::vector<Row> gl_rows() {
  return {row<GlContest>("gl.registered", Interface::run), row<GlContest>("gl.map", Interface::map)};
}

}  // namespace cugfx::bench
