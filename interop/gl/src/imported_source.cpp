#include "imported_source.hpp"

#include <cugfx/internal/fail.hpp>

#include "routes/staged_route.hpp"
#include "routing.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::fail;

std::shared_ptr<detail::MemorySource> make_imported_source(GlState& context, const Description& description,
                                                           const Sharing& sharing, const ExternalMemory& memory,
                                                           bool attachment) {
  require_inside(memory, description);
  if (description.format && format_info(*description.format).blue_first())
    fail(ErrorCode::unsupported_format, description.name, "OpenGL would take ", *description.format,
         " in imported memory for RGBA");
  if (memory.offset != 0 && context.graphics().name.starts_with("llvmpipe"))
    fail(ErrorCode::opengl, description.name,
         "llvmpipe ignores an offset in imported memory; export a dedicated allocation");
  const DeviceScope scope(context.device());
  RouteInfo route =
      context.choose_route(sharing, description.name, Route::external,
                           detail::asks_for_staging(sharing) ? "" : external_obstacle(context, description, memory));
  const std::shared_ptr<Importable> object = make_object(context, description);
  object->import(description, memory);
  object->set_contents(detail::contents_of(memory));
  auto storage = route.route == Route::external ? share_external(context, object, description, memory, attachment)
                                                : stage(context, object, description, route);
  return std::make_shared<detail::FixedSource>(context, route, std::move(storage));
}

}  // namespace cugfx::gl
