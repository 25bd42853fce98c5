#include "created_source.hpp"

#include <cugfx/internal/context_state.hpp>

#include "registering_source.hpp"
#include "routing.hpp"

namespace cugfx::gl {

using detail::Description;
using detail::SharedStorage;

namespace {

/// Makes a new object for each size.
class CreatedSource final : public RegisteringSource {
 public:
  CreatedSource(GlState& context, const Description& description, const Sharing& asked)
      : RegisteringSource(context, asked) {
    std::string obstacle;
    if (asked.route.value_or(Route::external) == Route::external && !asked.through_host) {
      obstacle = external_obstacle(context, description);
      if (obstacle.empty()) obstacle = context.external_router().exporter().obstacle(description);
      if (obstacle.empty() || asked.route) {
        set_route(context.choose_route(asked, description.name, Route::external, obstacle));
        return;
      }
    }
    choose_after_external(context, description, obstacle);
  }

  [[nodiscard]] bool parks() const override { return route().route == Route::external; }

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream /*stream*/) override {
    const std::shared_ptr<GlState> context = entered(description.name);
    const DeviceScope scope(device());
    std::shared_ptr<Importable> object = make_object(*context, description);
    const RouteInfo before = route();
    try {
      std::unique_ptr<SharedStorage> storage =
          before.route == Route::external ? try_external(*context, object, description) : nullptr;
      if (!storage) {
        object->allocate(description, own_format(description));
        object->require_storage(description);
        storage = register_or_stage(*context, object, description);
      }
      return adopt_cleared(*context, std::move(storage), [&](SharedStorage& made) {
        suits_cuda_clear(*context, description, route().route) ? clear_with_cuda(*context, made, description)
                                                               : object->clear(description);
      });
    } catch (...) {
      set_route(before);
      throw;
    }
  }

 private:
  void choose_after_external(GlState& context, const Description& description, const std::string& obstacle) {
    choose(context, description, own_format(description));
    if (route().route == Route::registered) set_route({Route::registered, obstacle});
  }

  /// If the route refuses this size, it chooses the next one and replaces the object, which may have storage by then.
  std::unique_ptr<SharedStorage> try_external(GlState& context, std::shared_ptr<Importable>& object,
                                              const Description& description) {
    try {
      return share_new_memory(context, object, description);
    } catch (const Error& error) {
      if (!is_refusal_of_route(error) || sharing().route) throw;
      choose_after_external(context, description, error.what());
    }
    object = make_object(context, description);
    return nullptr;
  }
};

}  // namespace

std::shared_ptr<detail::MemorySource> make_created_source(GlState& context, const Description& description,
                                                          const Sharing& sharing) {
  return std::make_shared<CreatedSource>(context, description, sharing);
}

}  // namespace cugfx::gl
