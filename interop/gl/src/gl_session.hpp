#pragma once

#include <cugfx/gl.hpp>

#include "registered_route.hpp"
#include "session.hpp"

namespace cugfx::gl {

class GlSession final : public detail::Session {
 public:
  GlSession(const Loader& loader, const RunnerOptions& options);
  ~GlSession() override;

  [[nodiscard]] const Api& gl() const { return gl_; }
  RegisteredRouter& registered_router() { return registered_; }

 private:
  GlSession(const Api& gl, const RunnerOptions& options);

  [[nodiscard]] bool is_current() const override { return gl_.is_current(); }
  void retire(std::vector<std::unique_ptr<detail::Storage>>& dropped) override { dropped.clear(); }

  Api gl_;
  RegisteredRouter registered_;
};

}  // namespace cugfx::gl
