// Plain C++ beside the system's own GL headers: a ready-made pass draws into a texture.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <cstdio>

#include <cugfx/gl.hpp>
#include <cugfx/kernels.hpp>

int main() try {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, nullptr));

  cugfx::gl::Context gfx{eglGetProcAddress,
                         {cugfx::Device::all().empty() ? cugfx::Executor::host : cugfx::Executor::cuda_graph}};
  const auto image = gfx.create_image({.extent = {1, 1}});
  const auto bytes = gfx.working_buffer<std::uint8_t>(4);
  cugfx::Graph frame;
  frame.fill(bytes, 42);
  cugfx::kernels::to_image(frame, image, bytes);
  gfx.run(frame);

  uchar4 pixel{};
  glBindTexture(GL_TEXTURE_2D, image.native());
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
  std::printf("pixel: %d\n", pixel.x);
  return pixel.x == 42 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
