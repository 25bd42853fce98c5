#include "created_origin.hpp"

#include "clearing.hpp"
#include "own_objects.hpp"
#include "registering_origin.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::Link;

namespace {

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
      suits_cuda_clear(*session, description, route().route) ? clear_with_cuda(*session, link, description)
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

}  // namespace cugfx::gl
