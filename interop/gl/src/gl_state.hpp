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

  [[nodiscard]] const Api& gl() const { return gl_; }
  RegisteredRouter& registered_router() { return registered_; }
  /// Sets the external route up at first need. Returns why it is not to be had, or empty.
  const std::string& external_obstacle();
  ExternalRouter& external_router() { return *external_; }

 private:
  GlState(const Api& gl, const RunnerOptions& options);

  [[nodiscard]] bool is_current() const override { return gl_.is_current(); }
  void retire(std::vector<std::unique_ptr<detail::Storage>>& dropped) override;

  Api gl_;
  RegisteredRouter registered_;
  std::unique_ptr<ExternalRouter> external_;
  std::string external_obstacle_;
};

}  // namespace cugfx::gl
