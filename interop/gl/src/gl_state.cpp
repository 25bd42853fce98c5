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

GlState::GlState(const Api& gl, const RunnerOptions& options) : ContextState(options, device_of(gl)), gl_(gl) {
  gl_.mark_share_group();
}

GlState::~GlState() {
  try {
    // A mapping that ended while another OpenGL context was current has not given its resources back yet.
    if (gl_.is_current()) release_overdue();
  } catch (const Error& error) {
    log(error.what());
  }
  const DeviceScope scope(device());
  std::vector<std::shared_ptr<void>> all = retire_queue().take_all();
  GlState::ready_to_free();
  all.clear();
  external_.reset();
  if (!gl_.is_current()) return;
  gl_.DeleteSync(last_commands_);
  gl_.DeleteShader(gl_.marker);
}

void GlState::follow_graphics_commands() {
  if (last_context_ == nullptr || current_context() == last_context_) return;
  if (last_commands_ != nullptr) gl_.WaitSync(last_commands_, 0, GL_TIMEOUT_IGNORED);
  if (!std::exchange(has_moved_, true) && external_) external_->follow_hand_overs();
  note_graphics_commands();
}

void GlState::note_graphics_commands() {
  if (!gl_.is_current()) return;
  gl_.DeleteSync(std::exchange(last_commands_, gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
  last_context_ = current_context();
  // Another context would wait for ever on a fence that had not been flushed.
  gl_.Flush();
}

/// Fences would add a sixth to the time of a ring's frame, so there are none until a second context has been seen. That
/// one waits for the timelines instead.
void GlState::note_timeline_commands() {
  last_context_ = current_context();
  if (has_moved_) note_graphics_commands();
}

void GlState::wait() {
  if (is_current()) enter();
  ContextState::wait();
}

const detail::Verdict& GlState::has_external_route() {
  if (!has_zero_copy()) return has_zero_copy();
  if (external_ || !has_external_route_) return has_external_route_;
  try {
    const DeviceScope scope(device());
    external_ = std::make_unique<ExternalRouter>(gl_, graphics().uuid.value_or(Uuid{}));
  } catch (const Error& error) {
    has_external_route_ = detail::obstacle(error.what());
  }
  return has_external_route_;
}

/// OpenGL itself keeps a deleted object for as long as it uses it, so every milestone counts as passed at once.
detail::RetireQueue::Milestone GlState::mark() {
  return [] { return true; };
}

bool GlState::ready_to_free() {
  // CUDA destroys an import at once, even while a kernel is using it, so the device must finish first.
  if (external_) detail::finish_before_clean_up(device());
  return true;
}

}  // namespace cugfx::gl
