#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>

#include "gl_functions.hpp"

namespace cugfx::testing {

namespace {

/// Those that CUDA also has come first.
std::vector<EGLDeviceEXT> egl_devices() {
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(static_cast<EGLint>(devices.size()), devices.data(), &count);
  devices.resize(static_cast<std::size_t>(count));
  std::ranges::partition(devices, [](EGLDeviceEXT device) {
    const char* extensions = load<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
    return extensions != nullptr && std::string_view(extensions).find("EGL_NV_device_cuda") != std::string_view::npos;
  });
  return devices;
}

void collect(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/, const GLchar* message,
             const void* messages) {
  if (severity == GL_DEBUG_SEVERITY_NOTIFICATION || type == GL_DEBUG_TYPE_PERFORMANCE) return;
  static_cast<std::vector<std::string>*>(const_cast<void*>(messages))->emplace_back(message);
}

}  // namespace

GlDevice::GlDevice(const GlDeviceOptions& options) {
  const std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                         3,
                                         EGL_CONTEXT_MINOR_VERSION,
                                         3,
                                         EGL_CONTEXT_OPENGL_DEBUG,
                                         options.debug ? EGL_TRUE : EGL_FALSE,
                                         EGL_NONE};
  for (EGLDeviceEXT device : egl_devices()) {
    // A display is shared by the whole process, so it is never terminated.
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) continue;
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context_ != nullptr) break;
  }
  if (context_ == nullptr)
    throw Error(ErrorCode::opengl, {}, "EGL has no device with OpenGL 3.3; is a driver installed?");
  make_current();
  if (!options.debug) return;
  const gl::Api api = current_gl();
  if (api.KHR_debug == 0) return;
  api.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  api.DebugMessageCallback(collect, &messages_);
}

GlDevice::~GlDevice() {
  if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

void GlDevice::make_current() const {
  eglBindAPI(EGL_OPENGL_API);
  if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) return;
  throw Error(ErrorCode::opengl, {}, "cannot make the EGL context current");
}

gl::Loader::Function GlDevice::get_proc_address(const char* name) { return eglGetProcAddress(name); }

}  // namespace cugfx::testing
