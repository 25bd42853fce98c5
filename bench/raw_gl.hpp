#pragma once

// Hand-written OpenGL interop, for the baselines.

#include <glad/gl.h>

#include <cuda_gl_interop.h>

#include <cugfx/testing/gl_device.hpp>

#include "rows/stamp_frame.hpp"

namespace cugfx::bench {

struct Attachment {
  GLuint texture = 0;
  GLuint framebuffer = 0;

  explicit Attachment(GLuint attached) : texture(attached) {
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
  }
  Attachment(int width, int height) : Attachment(make_texture(width, height)) {}

  static GLuint make_texture(int width, int height) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, width, height);
    return texture;
  }
};

/// One that is deleted again.
struct OwnTexture : Attachment {
  explicit OwnTexture(Extent extent) : Attachment(static_cast<int>(extent.width), static_cast<int>(extent.height)) {}
  ~OwnTexture() {
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
  }
  OwnTexture(const OwnTexture&) = delete;
  OwnTexture& operator=(const OwnTexture&) = delete;
};

struct LoadedDevice : testing::GlDevice {
  LoadedDevice() : GlDevice({.debug = false}) { gladLoadGL(get_proc_address); }
};

/// A texture as hand-written code shares it, with a surface that it keeps from one map to the next.
struct RawTexture : OwnTexture {
  explicit RawTexture(Extent extent = {stamp_width, stamp_height}) : OwnTexture(extent) {
    check(cudaGraphicsGLRegisterImage(registration.put(), texture, GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsSurfaceLoadStore),
          "register a texture");
    check(cudaGraphicsResourceSetMapFlags(registration.get(), cudaGraphicsMapFlagsWriteDiscard), "set map flags");
  }

  cudaSurfaceObject_t mapped_surface() {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, registration.get(), 0, 0), "get the array");
    if (!surface || surface->array().native() != array) surface = std::make_unique<Surface>(Array::borrow(array));
    return surface->native();
  }

  detail::CudaOwner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registration;
  std::unique_ptr<Surface> surface;
};

}  // namespace cugfx::bench
