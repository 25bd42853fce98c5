#include "registering_source.hpp"

#include <cugfx/internal/storage.hpp>

#include "objects/format.hpp"
#include "routes/staged_route.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::SharedStorage;

std::string_view conversion_obstacle(const Description& description, GLenum internal_format) {
  return description.format ? gl::conversion_obstacle(internal_format, *description.format) : "";
}

void require_limits(const GlState& context, const GlObject& object, const Description& description) {
  object.require_resizable(description);
  require_cuda_image_limits(description, context.device());
}

std::shared_ptr<GlState> RegisteringSource::entered(std::string_view name) const {
  return std::static_pointer_cast<GlState>(enter_context(*this, name));
}

void RegisteringSource::choose(GlState& context, const Description& description, GLenum internal_format,
                               std::string_view obstacle) {
  if (obstacle.empty()) obstacle = conversion_obstacle(description, internal_format);
  if (obstacle.empty()) obstacle = registration_obstacle(description);
  set_route(context.choose_route(sharing_, description.name, Route::registered, obstacle));
}

std::unique_ptr<SharedStorage> RegisteringSource::register_or_stage(GlState& context,
                                                                    const std::shared_ptr<GlObject>& object,
                                                                    const Description& description) {
  RouteInfo taken = route();
  try {
    if (taken.route == Route::registered)
      return context.registered_router().share(description, object, context.stream());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cuda) throw;
    taken = context.choose_route(sharing_, description.name, Route::registered, error.what());
  }
  std::unique_ptr<SharedStorage> storage = stage(context, object, description, taken);
  set_route(std::move(taken));
  return storage;
}

}  // namespace cugfx::gl
