#pragma once

#include <cugfx/gl.hpp>
#include <cugfx/internal/context_state.hpp>

#include "routes/external_route.hpp"
#include "routes/registered_route.hpp"

namespace cugfx::gl {

class GlState final : public detail::ContextState {
 public:
  GlState(const Loader& loader, const RunnerOptions& options);
  ~GlState() override;

  void wait() override;
  void note_graphics_commands() override;
  void note_timeline_commands() override;

  [[nodiscard]] const Api& gl() const { return gl_; }
  RegisteredRouter& registered_router() { return registered_; }
  /// Says whether the external route is available, and sets it up at the first call.
  const detail::Verdict& has_external_route();
  ExternalRouter& external_router() { return *external_; }

 private:
  GlState(const Api& gl, const RunnerOptions& options);

  [[nodiscard]] bool is_current() const override { return gl_.is_current(); }
  detail::RetireQueue::Milestone mark() override;
  bool ready_to_free() override;
  void follow_graphics_commands() override;

  Api gl_;
  /// The contexts of a share group run their commands in no common order, so each waits for cugfx's commands in the
  /// last.
  GLsync last_commands_ = nullptr;
  const void* last_context_ = nullptr;
  bool has_moved_ = false;
  RegisteredRouter registered_;
  std::unique_ptr<ExternalRouter> external_;
  detail::Verdict has_external_route_;
};

}  // namespace cugfx::gl
