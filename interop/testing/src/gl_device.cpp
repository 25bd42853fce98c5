#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>

#include <cugfx/internal/system_library.hpp>
#include <cugfx/testing/guards.hpp>

#include "gl_functions.hpp"

#define CUGFX_EGL(name) egl().find<decltype(&egl##name)>("egl" #name)

namespace cugfx::testing {

using detail::fail;

namespace {

const detail::SystemLibrary& egl() {
  static const detail::SystemLibrary library("libEGL.so.1", ErrorCode::opengl);
  return library;
}

template <class Function>
Function extension(const char* name) {
  const auto function = reinterpret_cast<Function>(GlDevice::get_proc_address(name));
  if (function == nullptr) fail(ErrorCode::opengl, {}, "no installed EGL driver has ", name);
  return function;
}

std::vector<EGLDeviceEXT> egl_devices() {
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(static_cast<EGLint>(devices.size()), devices.data(),
                                                             &count);
  devices.resize(static_cast<std::size_t>(count));
  return devices;
}

bool is_cuda_device(EGLDeviceEXT device) {
  EGLAttrib ordinal = -1;
  return has_gpu() &&
         extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(device, EGL_CUDA_DEVICE_NV, &ordinal) ==
             EGL_TRUE &&
         ordinal == Device::current().ordinal();
}

/// Gives the first of the wanted extensions that the current context lacks, or an empty string if it has them all.
std::string missing_extension(const std::vector<std::string>& wanted) {
  const gl::Api api = current_gl();
  const auto missing =
      std::ranges::find_if_not(wanted, [&](const std::string& name) { return api.has_extension(name); });
  return missing == wanted.end() ? "" : *missing;
}

void collect(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum severity, GLsizei /*length*/, const GLchar* message,
             const void* messages) {
  if (severity == GL_DEBUG_SEVERITY_NOTIFICATION || type == GL_DEBUG_TYPE_PERFORMANCE) return;
  static_cast<Messages*>(const_cast<void*>(messages))->emplace_back(message);
}

}  // namespace

GlDevice::GlDevice(const GlDeviceOptions& options) {
  if (!options.use_current) {
    make_context(options);
  } else if (const std::string missing = missing_extension(options.extensions); !missing.empty()) {
    fail(ErrorCode::opengl, {}, "the current context lacks ", missing);
  }
  const gl::Api api = current_gl();
  if (!options.debug || api.KHR_debug == 0) return;
  void* callback = nullptr;
  void* user = nullptr;
  api.GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
  api.GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &user);
  api.Enable(GL_DEBUG_OUTPUT);
  api.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  api.DebugMessageCallback(collect, &heard());
  stop_listening_ = [=] {
    if (api.is_current()) api.DebugMessageCallback(reinterpret_cast<GLDEBUGPROC>(callback), user);
  };
}

void GlDevice::make_context(const GlDeviceOptions& options) {
  api_ = options.embedded ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
  std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, 3,
                                 EGL_CONTEXT_MINOR_VERSION, options.embedded ? 1 : 3,
                                 EGL_CONTEXT_OPENGL_DEBUG,  options.debug ? EGL_TRUE : EGL_FALSE};
  if (options.compatibility)
    attributes.insert(attributes.end(),
                      {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT});
  attributes.push_back(EGL_NONE);
  const GlDevice* partner = options.shares_with;
  std::vector<EGLDeviceEXT> devices = egl_devices();
  if (options.index) {
    if (*options.index >= devices.size()) fail(ErrorCode::out_of_range, {}, "EGL has ", devices.size(), " devices");
    devices = {devices[*options.index]};
  }
  std::ranges::partition(devices, is_cuda_device);
  std::string lacking = options.embedded ? "OpenGL ES 3.1" : "OpenGL 3.3; is a driver installed?";
  for (EGLDeviceEXT device : devices) {
    // A display is shared by the whole process, so it is never terminated.
    display_ = CUGFX_EGL(GetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if ((partner != nullptr && partner->display_ != display_) ||
        CUGFX_EGL(Initialize)(display_, nullptr, nullptr) == EGL_FALSE || CUGFX_EGL(BindAPI)(api_) == EGL_FALSE)
      continue;
    context_ = CUGFX_EGL(CreateContext)(display_, EGL_NO_CONFIG_KHR,
                                        partner != nullptr ? partner->context_ : EGL_NO_CONTEXT, attributes.data());
    if (context_ == nullptr) continue;
    make_current();
    const std::string missing = missing_extension(options.extensions);
    if (missing.empty()) return;
    lacking = missing;
    destroy_context();
  }
  fail(ErrorCode::opengl, {}, "EGL has no device with ", lacking);
}

void GlDevice::destroy_context() {
  if (context_ == nullptr) return;
  if (CUGFX_EGL(GetCurrentContext)() == context_)
    CUGFX_EGL(MakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  CUGFX_EGL(DestroyContext)(display_, std::exchange(context_, nullptr));
}

GlDevice::~GlDevice() {  // NOLINT(bugprone-exception-escape): with a context, EGL is open already
  if (stop_listening_) stop_listening_();
  destroy_context();
}

void GlDevice::make_current() const {
  if (context_ == nullptr) return;
  CUGFX_EGL(BindAPI)(api_);
  if (CUGFX_EGL(MakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE)
    fail(ErrorCode::opengl, {}, "cannot make the EGL context current");
}

gl::Loader::Function GlDevice::get_proc_address(const char* name) { return CUGFX_EGL(GetProcAddress)(name); }

}  // namespace cugfx::testing
