#include "gl_renderer.hpp"

#include <array>
#include <bit>

namespace cugfx::test {

namespace {

struct GlFormat {
  GLenum internal_format;
  GLenum layout;
  GLenum type;
};

/// Written out again here, so that a mistake in the library's table shows.
GlFormat gl_format(Format format) {
  switch (format) {
    case Format::rgba8_unorm:
      return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case Format::rgba8_srgb:
      return {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case Format::bgra8_unorm:
      return {GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE};
    case Format::rgba16_float:
      return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    case Format::rgba32_float:
      return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
    case Format::r32_float:
      break;
  }
  return {GL_R32F, GL_RED, GL_FLOAT};
}

GLuint texture_of(const Image& image) { return static_cast<const gl::Image&>(image).native(); }

GLint gl_int(std::size_t value) { return static_cast<GLint>(value); }

}  // namespace

GlRenderer::GlRenderer() {
  gladLoadGL(testing::GlDevice::get_proc_address);
  glCreateFramebuffers(1, &framebuffer_);
  glCreateBuffers(1, &log_);
  glNamedBufferData(log_, log_capacity * sizeof(std::uint32_t), nullptr, GL_STREAM_READ);
  glEnable(GL_FRAMEBUFFER_SRGB);
}

void GlRenderer::open_context(const RunnerOptions& options) {
  context_ = std::make_unique<gl::Context>(testing::GlDevice::get_proc_address, options);
}

GLuint GlRenderer::make_texture(Extent extent, GLenum internal_format) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  set_storage(texture, extent, internal_format);
  return texture;
}

void GlRenderer::set_storage(GLuint texture, Extent extent, GLenum internal_format) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, gl_int(internal_format), gl_int(extent.width), gl_int(extent.height), 0, GL_RGBA,
               GL_UNSIGNED_BYTE, nullptr);
}

std::shared_ptr<Image> GlRenderer::share_image(const ImageDesc& desc, const Sharing& sharing) {
  const GLuint texture = make_texture(desc.extent, gl_format(desc.format).internal_format);
  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  return std::make_shared<gl::Image>(context_->register_texture(texture, sharing, desc.format));
}

void GlRenderer::attach(const Image& image) const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture_of(image), 0);
}

void GlRenderer::draw(const Image& image, const Box& box, float4 color) {
  attach(image);
  glEnable(GL_SCISSOR_TEST);
  glScissor(gl_int(box.offset.x), gl_int(box.offset.y), gl_int(box.extent.width), gl_int(box.extent.height));
  glClearBufferfv(GL_COLOR, 0, std::array{color.x, color.y, color.z, color.w}.data());
  glDisable(GL_SCISSOR_TEST);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0);
}

void GlRenderer::log_last_texel(const Image& image, std::size_t slot) {
  attach(image);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, log_);
  glReadPixels(gl_int(image.extent().width - 1), gl_int(image.extent().height - 1), 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
               std::bit_cast<void*>(slot * sizeof(std::uint32_t)));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0);
}

std::vector<std::uint32_t> GlRenderer::read_log() {
  std::vector<std::uint32_t> log(log_capacity);
  glGetNamedBufferSubData(log_, 0, log_capacity * sizeof(std::uint32_t), log.data());
  return log;
}

std::vector<std::byte> GlRenderer::read(const Image& image) {
  std::vector<std::byte> texels(image.extent().count() * texel_size(image.format()));
  const GlFormat format = gl_format(image.format());
  glGetTextureImage(texture_of(image), 0, format.layout, format.type, gl_int(texels.size()), texels.data());
  return texels;
}

std::vector<std::string> GlRenderer::finish() {
  device_.make_current();
  close_context();
  std::vector<std::string> messages = device_.take_messages();
  if (glGetError() != GL_NO_ERROR) messages.emplace_back("a GL error is pending");
  return messages;
}

}  // namespace cugfx::test
