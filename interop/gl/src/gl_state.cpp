#include "gl_state.hpp"

#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/teardown.hpp>

namespace cugfx::gl {

namespace {

detail::GraphicsDevice device_of(const Api& gl) {
  detail::GraphicsDevice device{"OpenGL", reinterpret_cast<const char*>(gl.GetString(GL_RENDERER)), {}};
  GLint count = 0;
  if (gl.EXT_memory_object != 0) gl.GetIntegerv(GL_NUM_DEVICE_UUIDS_EXT, &count);
  if (count > 0) gl.GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, device.uuid.emplace().data());
  return device;
}

}  // namespace

GlState::GlState(const Loader& loader, const RunnerOptions& options) : GlState(Api::load(loader), options) {}

GlState::GlState(const Api& gl, const RunnerOptions& options) : ContextState(options, device_of(gl)), gl_(gl) {}

GlState::~GlState() {
  try {
    // A mapping may have ended in another OpenGL context.
    if (gl_.is_current()) release_overdue();
  } catch (const Error& error) {
    log(error.what());
  }
  const DeviceScope scope(device());
  std::vector<std::unique_ptr<detail::Storage>> all = take_all_storage();
  GlState::retire(all);
  external_.reset();
}

void GlState::wait() {
  if (is_current()) enter();
  ContextState::wait();
}

const std::string& GlState::external_obstacle() {
  if (!zero_copy_obstacle().empty()) return zero_copy_obstacle();
  if (external_ || !external_obstacle_.empty()) return external_obstacle_;
  try {
    const DeviceScope scope(device());
    external_ = std::make_unique<ExternalRouter>(gl_, graphics().uuid.value_or(Uuid{}));
  } catch (const Error& error) {
    external_obstacle_ = error.what();
  }
  return external_obstacle_;
}

void GlState::retire(std::vector<std::unique_ptr<detail::Storage>>& dropped) {
  // OpenGL keeps what it still uses, but CUDA's imports end at once.
  if (external_ && !dropped.empty()) detail::finish_before_clean_up(device());
  dropped.clear();
}

}  // namespace cugfx::gl
