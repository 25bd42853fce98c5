#pragma once

#include <cugfx/gl.hpp>
#include <cugfx/testing/messages.hpp>
#include <cugfx/testing/pixels.hpp>

namespace cugfx::testing {

struct GlDeviceOptions {
  /// Collects OpenGL's errors and warnings.
  bool debug = true;
  /// A driver that lacks one of these is passed over.
  std::vector<std::string> extensions{};
  /// This one of EGL's devices, or an `out_of_range` error. By default the current CUDA device's GPU, or else any.
  std::optional<std::size_t> index{};
  /// Makes nothing, and uses the application's own context, which is current.
  bool use_current = false;
};

/// A core OpenGL context with no window, made current on this thread. EGL is opened at run time.
class GlDevice : public MessageSource {
 public:
  explicit GlDevice(const GlDeviceOptions& options = {});
  ~GlDevice();
  GlDevice(const GlDevice&) = delete;
  GlDevice& operator=(const GlDevice&) = delete;

  /// It does nothing for the application's own context.
  void make_current() const;
  [[nodiscard]] static gl::Loader::Function get_proc_address(const char* name);

 private:
  void make_context(const GlDeviceOptions& options);
  void destroy_context();

  void* display_ = nullptr;
  void* context_ = nullptr;
  std::function<void()> stop_listening_;
};

/// These move a shared image, or one level of it, through the current context, which needs OpenGL 4.5.
Pixels read_back(const Image& image);
void upload(const Image& image, std::span<const std::byte> texels);

}  // namespace cugfx::testing
