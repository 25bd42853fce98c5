#include "created_origins.hpp"

#include "clearing.hpp"
#include "fail.hpp"
#include "gl_buffer.hpp"
#include "gl_stage.hpp"
#include "gl_texture.hpp"
#include "registering_origin.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::fail;
using detail::Link;

namespace {

GLenum own_format(const Description& description) {
  return description.format ? native_format(*description.format).internal_format : 0;
}

std::shared_ptr<Importable> make_object(const GlSession& session, const Description& description) {
  if (!description.format) return std::make_shared<GlBuffer>(session.gl(), description.name);
  auto texture = std::make_shared<GlTexture>(session.gl(), description);
  require_limits(session, *texture, description);
  return texture;
}

/// What keeps any memory from the external route for such a resource, if anything.
std::string external_obstacle(GlSession& session, const Description& description,
                              const ExternalMemory& place = {.dedicated = true}) {
  for (const std::string_view obstacle :
       {conversion_obstacle(description, own_format(description)), import_obstacle(description, place)}) {
    if (!obstacle.empty()) return std::string(obstacle);
  }
  return session.external_obstacle();
}

std::unique_ptr<Link> link_external(GlSession& session, const std::shared_ptr<GlObject>& object,
                                    const Description& description, const ExternalMemory& memory, bool attachment) {
  const auto imported = std::make_shared<detail::ImportedMemory>(
      detail::OsHandle::duplicate(memory.fd, description.name), memory.size, memory.dedicated, description.name);
  return std::make_unique<detail::ExternalLink>(session.external_router(), object, description,
                                                detail::ImportedPlace{imported, memory.offset, attachment});
}

/// Makes a new object for each size.
class CreatedOrigin final : public RegisteringOrigin {
 public:
  CreatedOrigin(GlSession& session, const Description& description, const Sharing& sharing)
      : RegisteringOrigin(session, sharing) {
    std::string obstacle;
    if (sharing.route.value_or(Route::external) == Route::external && !sharing.through_host) {
      obstacle = external_obstacle(session, description);
      if (obstacle.empty()) obstacle = session.external_router().exporter().obstacle(description);
      if (obstacle.empty() || sharing.route) {
        set_route(session.choose_route(sharing, description.name, Route::external, obstacle));
        return;
      }
    }
    choose(session, description, own_format(description));
    if (route().route == Route::registered) set_route({Route::registered, obstacle});
  }

  [[nodiscard]] bool parks() const override { return route().route == Route::external; }

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream /*stream*/) override {
    const std::shared_ptr<GlSession> session = entered(description.name);
    const DeviceScope scope(device());
    const std::shared_ptr<Importable> object = make_object(*session, description);
    return adopt_cleared(*session, give_memory(*session, object, description), [&](Link& link) {
      suits_cuda_clear(description, route().route) ? clear_with_cuda(*session, link, description)
                                                   : object->clear(description);
    });
  }

 private:
  std::unique_ptr<Link> give_memory(GlSession& session, const std::shared_ptr<Importable>& object,
                                    const Description& description) {
    if (route().route != Route::external) {
      object->allocate(description, own_format(description));
      object->require_storage(description);
      return register_or_stage(session, object, description);
    }
    const detail::ExportedMemory exported = session.external_router().exporter().allocate(description);
    const ExternalMemory memory{exported.handle.get(), exported.size, 0, true};
    object->import(description, memory);
    return link_external(session, object, description, memory, exported.color_attachment);
  }
};

}  // namespace

std::shared_ptr<detail::Origin> make_created_origin(GlSession& session, const Description& description,
                                                    const Sharing& sharing) {
  return std::make_shared<CreatedOrigin>(session, description, sharing);
}

std::shared_ptr<detail::Origin> make_imported_origin(GlSession& session, const Description& description,
                                                     const Sharing& sharing, const ExternalMemory& memory,
                                                     bool attachment) {
  require_inside(memory, description);
  if (description.format && format_info(*description.format).blue_first())
    fail(ErrorCode::unsupported_format, description.name, "OpenGL would take ", *description.format,
         " in imported memory for RGBA");
  if (memory.offset != 0 && session.graphics().name.starts_with("llvmpipe"))
    fail(ErrorCode::opengl, description.name,
         "llvmpipe ignores an offset in imported memory; export a dedicated allocation");
  const DeviceScope scope(session.device());
  const bool staging_asked = sharing.route == Route::staged || sharing.through_host;
  RouteInfo route = session.choose_route(sharing, description.name, Route::external,
                                         staging_asked ? "" : external_obstacle(session, description, memory));
  const std::shared_ptr<Importable> object = make_object(session, description);
  object->import(description, memory);
  auto link = route.route == Route::external ? link_external(session, object, description, memory, attachment)
                                             : stage(session, object, description, route);
  return std::make_shared<detail::FixedOrigin>(session, route, std::move(link));
}

}  // namespace cugfx::gl
