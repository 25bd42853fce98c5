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
  CreatedOrigin(GlSession& session, const Description& description, const Sharing& asked)
      : RegisteringOrigin(session, asked) {
    std::string obstacle;
    if (asked.route.value_or(Route::external) == Route::external && !asked.through_host) {
      obstacle = external_obstacle(session, description);
      if (obstacle.empty()) obstacle = session.external_router().exporter().obstacle(description);
      if (obstacle.empty() || asked.route) {
        set_route(session.choose_route(asked, description.name, Route::external, obstacle));
        return;
      }
    }
    choose_after_external(session, description, obstacle);
  }

  [[nodiscard]] bool parks() const override { return route().route == Route::external; }

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream /*stream*/) override {
    const std::shared_ptr<GlSession> session = entered(description.name);
    const DeviceScope scope(device());
    std::shared_ptr<Importable> object = make_object(*session, description);
    const RouteInfo before = route();
    try {
      std::unique_ptr<Link> link =
          before.route == Route::external ? try_external(*session, object, description) : nullptr;
      if (!link) {
        object->allocate(description, own_format(description));
        object->require_storage(description);
        link = register_or_stage(*session, object, description);
      }
      return adopt_cleared(*session, std::move(link), [&](Link& made) {
        suits_cuda_clear(*session, description, route().route) ? clear_with_cuda(*session, made, description)
                                                               : object->clear(description);
      });
    } catch (...) {
      set_route(before);
      throw;
    }
  }

 private:
  void choose_after_external(GlSession& session, const Description& description, const std::string& obstacle) {
    choose(session, description, own_format(description));
    if (route().route == Route::registered) set_route({Route::registered, obstacle});
  }

  /// If the route refuses this size, it chooses the next one and replaces the object, which may have storage by then.
  std::unique_ptr<Link> try_external(GlSession& session, std::shared_ptr<Importable>& object,
                                     const Description& description) {
    try {
      return link_new_memory(session, object, description);
    } catch (const Error& error) {
      if (!is_refusal_of_route(error) || sharing().route) throw;
      choose_after_external(session, description, error.what());
    }
    object = make_object(session, description);
    return nullptr;
  }
};

}  // namespace

std::shared_ptr<detail::Origin> make_created_origin(GlSession& session, const Description& description,
                                                    const Sharing& sharing) {
  return std::make_shared<CreatedOrigin>(session, description, sharing);
}

}  // namespace cugfx::gl
