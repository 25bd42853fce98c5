#include "frame_time.hpp"

#include <glad/gl.h>

#include <chrono>
#include <cstring>
#include <map>

#include <cugfx/testing/vulkan_resources.hpp>

namespace cugfx::info {

namespace {

constexpr Extent frame_extent{1920, 1080};
constexpr Box last_texel{{1919, 1079}, {1, 1}};

/// Copies the last texel of each frame into a renderbuffer of its own.
class GlReader {
 public:
  GlReader() {
    if (gladLoadGLUserPtr([](void* loader, const char* name) { return (*static_cast<gl::Loader*>(loader))(name); },
                          &loader_) == 0)
      throw std::runtime_error("OpenGL's functions cannot be loaded");
    glGenRenderbuffers(1, &copy_);
    glBindRenderbuffer(GL_RENDERBUFFER, copy_);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_for(0));
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, copy_);
  }
  ~GlReader() {
    for (GLsync fence : fences_) glDeleteSync(fence);
    for (const auto& [texture, framebuffer] : framebuffers_) glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &copy_);
  }
  GlReader(const GlReader&) = delete;
  GlReader& operator=(const GlReader&) = delete;

  void read(const gl::Image& image) {
    constexpr auto x = static_cast<GLint>(last_texel.offset.x);
    constexpr auto y = static_cast<GLint>(last_texel.offset.y);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_for(image.native()));
    glBlitFramebuffer(x, y, x + 1, y + 1, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    GLsync oldest =
        std::exchange(fences_.at(frames_++ % fences_.size()), glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
    if (oldest != nullptr) glClientWaitSync(oldest, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(oldest);
  }

  unsigned await_last() {
    unsigned texel = 0;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_for(0));
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
    return texel;
  }

 private:
  GLuint framebuffer_for(GLuint texture) {
    GLuint& framebuffer = framebuffers_[texture];
    if (framebuffer != 0) return framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
  }

  gl::Loader loader_;
  GLuint copy_ = 0;
  /// The one for texture 0 has the renderbuffer.
  std::map<GLuint, GLuint> framebuffers_;
  std::array<GLsync, testing::VulkanDevice::frames_in_flight - 1> fences_{};
  std::size_t frames_ = 0;
};

/// Copies the last texel of each frame into host memory.
class VulkanReader {
 public:
  explicit VulkanReader(testing::VulkanDevice& device) : device_(device), copy_(device, sizeof(unsigned)) {}

  void read(const vk::Image& image) {
    device_.submit(
        [&](VkCommandBuffer commands) { testing::record_read(commands, image.native(), last_texel, copy_); });
  }

  unsigned await_last() {
    device_.wait_idle();
    unsigned texel = 0;
    std::memcpy(&texel, copy_.bytes().data(), sizeof texel);
    return texel;
  }

 private:
  testing::VulkanDevice& device_;
  testing::HostBuffer copy_;
};

template <class Gfx, class Reader>
double time_with(Gfx& gfx, Reader& reader, const FrameImages& images) {
  using Clock = std::chrono::steady_clock;
  Ring ring(images.slots, [&] { return gfx.create_image({.extent = frame_extent}, images.sharing); });
  Graph graph;
  const auto color = graph.param(float4{});
  graph.fill(ring.next(), color);
  unsigned stamp = 0;
  const auto play_for = [&](std::chrono::milliseconds length) {
    const Clock::time_point start = Clock::now();
    const unsigned before = stamp;
    while (stamp == before || Clock::now() - start < length) {
      color.set(decode(Format::rgba8_unorm, {++stamp}));
      gfx.run(graph);
      ring.advance();
      reader.read(ring.current());
    }
    if (reader.await_last() != stamp) throw std::runtime_error("graphics did not see the last of the timed frames");
    return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / (stamp - before);
  };
  // The first frames build the graph and wake the GPU.
  play_for(std::chrono::milliseconds(30));
  return play_for(std::chrono::milliseconds(100));
}

}  // namespace

double time_frames(gl::Context& gfx, const FrameImages& images) {
  GlReader reader;
  return time_with(gfx, reader, images);
}

double time_frames(testing::VulkanDevice& device, vk::Context& gfx, const FrameImages& images) {
  VulkanReader reader(device);
  return time_with(gfx, reader, images);
}

}  // namespace cugfx::info
