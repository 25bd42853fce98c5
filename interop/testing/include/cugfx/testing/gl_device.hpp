#pragma once

#include <cugfx/gl.hpp>

namespace cugfx::testing {

struct GlDeviceOptions {
  /// A debug context, whose errors and warnings `take_messages` gives.
  bool debug = true;
};

/// A core OpenGL context with no window, made current on this thread: on an NVIDIA GPU if EGL has one, else on
/// whatever it has.
class GlDevice {
 public:
  explicit GlDevice(const GlDeviceOptions& options = {});
  ~GlDevice();
  GlDevice(const GlDevice&) = delete;
  GlDevice& operator=(const GlDevice&) = delete;

  void make_current() const;
  [[nodiscard]] static gl::Loader::Function get_proc_address(const char* name);
  [[nodiscard]] std::vector<std::string> take_messages() { return std::exchange(messages_, {}); }

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
  std::vector<std::string> messages_;
};

}  // namespace cugfx::testing
