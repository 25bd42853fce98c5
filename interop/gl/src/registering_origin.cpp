#include "registering_origin.hpp"

#include "gl_format.hpp"
#include "gl_stage.hpp"
#include "local_storage.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::Link;

std::string_view conversion_obstacle(const Description& description, GLenum internal_format) {
  return description.format ? gl::conversion_obstacle(internal_format, *description.format) : "";
}

void require_limits(const GlSession& session, const GlObject& object, const Description& description) {
  object.require_resizable(description);
  require_cuda_image_limits(description, session.device());
}

std::shared_ptr<GlSession> RegisteringOrigin::entered(std::string_view name) const {
  return std::static_pointer_cast<GlSession>(enter_session(*this, name));
}

void RegisteringOrigin::choose(GlSession& session, const Description& description, GLenum internal_format,
                               std::string_view obstacle) {
  if (obstacle.empty()) obstacle = conversion_obstacle(description, internal_format);
  if (obstacle.empty()) obstacle = registration_obstacle(description);
  set_route(session.choose_route(sharing_, description.name, Route::registered, obstacle));
}

std::unique_ptr<Link> RegisteringOrigin::register_or_stage(GlSession& session, const std::shared_ptr<GlObject>& object,
                                                           const Description& description) {
  RouteInfo taken = route();
  try {
    if (taken.route == Route::registered)
      return session.registered_router().link(description, object, session.stream());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cuda) throw;
    taken = session.choose_route(sharing_, description.name, Route::registered, error.what());
  }
  std::unique_ptr<Link> link = stage(session, object, description, taken);
  set_route(std::move(taken));
  return link;
}

}  // namespace cugfx::gl
