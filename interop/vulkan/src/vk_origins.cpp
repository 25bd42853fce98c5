#include "vk_origins.hpp"

#include "clearing.hpp"
#include "fail.hpp"
#include "local_storage.hpp"
#include "platform.hpp"
#include "queue_link.hpp"

namespace cugfx::vk {

using detail::Description;
using detail::fail;
using detail::Space;

namespace {

class CreatedOrigin : public detail::SharedOrigin {
 public:
  CreatedOrigin(VkSession& session, const Recipe& recipe, RouteInfo route, const Sharing& sharing = {})
      : SharedOrigin(session.device(), session.weak_from_this()), recipe_(recipe), sharing_(sharing) {
    set_route(std::move(route));
  }

  [[nodiscard]] bool reaches(Space space) const override {
    return space == home() || (space == Space::vulkan && recipe_.in_queue);
  }
  /// Kernels in the queue need no hand-over, so there is nothing to gain.
  [[nodiscard]] bool parks() const override { return recipe_.exportable && !recipe_.in_queue; }

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream /*stream*/) override {
    const auto session = std::static_pointer_cast<VkSession>(enter_session(*this, description.name));
    const DeviceScope scope(device());
    require_cuda_image_limits(description, device());
    Recipe recipe = recipe_;
    RouteInfo taken = route();
    std::unique_ptr<detail::Link> link;
    if (recipe.exportable) {
      const auto object = std::make_shared<Object>(session->api(), description, recipe);
      try {
        link = session->link(object, description);
      } catch (const Error& error) {
        if (error.code() != ErrorCode::cuda) throw;
        taken = session->route_for(sharing_, description.name, error.what());
        recipe.exportable = recipe.in_queue = false;
      }
    }
    if (!link) link = session->stage(std::make_shared<Object>(session->api(), description, recipe), description, taken);
    auto allocation = adopt_cleared(*session, std::move(link),
                                    [&](detail::Link& made) { session->clear(made, description, taken.route); });
    recipe_ = recipe;
    set_route(std::move(taken));
    return allocation;
  }

 private:
  Recipe recipe_;
  Sharing sharing_;
};

/// At the engine level, working memory rests with CUDA, whereas other created memory rests with the engine.
struct WorkingOrigin final : CreatedOrigin {
  explicit WorkingOrigin(VkSession& session)
      : CreatedOrigin(session, {.exportable = true, .in_queue = true}, {Route::external}) {}

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream stream) override {
    if (const std::string_view obstacle = detail::import_obstacle(description); !obstacle.empty())
      fail(ErrorCode::unsupported_format, description.name, obstacle, "; use a format without one");
    return CreatedOrigin::allocate(description, stream);
  }
};

class ForeignOrigin final : public detail::FixedOrigin {
 public:
  ForeignOrigin(VkSession& session, const RouteInfo& route, std::unique_ptr<detail::Link> link,
                std::shared_ptr<const BlockCache::Tenancy> tenancy)
      : FixedOrigin(session, route, std::move(link)),
        in_queue_(route.route == Route::external && session.executor() == Executor::in_queue),
        tenancy_(std::move(tenancy)) {}

  [[nodiscard]] bool reaches(Space space) const override {
    return space == home() || (space == Space::vulkan && in_queue_);
  }

 private:
  bool in_queue_;
  std::shared_ptr<const BlockCache::Tenancy> tenancy_;
};

ExternalMemory place_of(const Foreign& foreign) {
  return foreign.external.value_or(
      ExternalMemory{-1, foreign.memory.size, foreign.memory.offset, foreign.memory.dedicated});
}

std::string_view obstacle_of(const Description& description, const Foreign& foreign) {
  if (!foreign.obstacle.empty()) return foreign.obstacle;
  if (!foreign.external && foreign.memory.memory == VK_NULL_HANDLE) return "no exportable memory was given for it";
  if ((foreign.handle_types & memory_handle_type) == 0)
    return "it was not created with cugfx::vk::exportable_image() or exportable_buffer() in its chain";
  return detail::import_obstacle(description, place_of(foreign));
}

void require_transfers(const Object& object, const Description& description, std::string_view reason) {
  const auto require = [&](VkFlags usage, std::string_view direction, Access spared) {
    if (object.has_usage(usage) || description.access == spared) return;
    fail(ErrorCode::unsupported_route, description.name, "it lacks VK_", description.format ? "IMAGE" : "BUFFER",
         "_USAGE_TRANSFER_", direction, "_BIT, which the staged route needs unless it is shared ", spared,
         "; it is staged because ", reason);
  };
  require(VK_IMAGE_USAGE_TRANSFER_SRC_BIT, "SRC", Access::write_discard);
  require(VK_IMAGE_USAGE_TRANSFER_DST_BIT, "DST", Access::read_only);
}

BlockCache::Lease lease_memory(VkSession& session, const Description& description, const Foreign& foreign) {
  const std::string& name = description.name;
  if (foreign.external) return {std::make_shared<detail::ImportedMemory>(*foreign.external, name)};
  return session.blocks().lease(session.api(), foreign.memory, foreign.object->requirements().size, name);
}

}  // namespace

std::shared_ptr<detail::Origin> make_created_origin(VkSession& session, const Description& description, Recipe recipe,
                                                    const Sharing& sharing) {
  const auto set_zero_copy = [&](bool zero_copy) {
    recipe.exportable = zero_copy;
    recipe.in_queue = zero_copy && session.executor() == Executor::in_queue;
  };
  recipe.layout = session.resting_layout(recipe.layout);
  set_zero_copy(session.zero_copy_obstacle().empty());
  std::string obstacle = export_obstacle(session.api(), description, recipe);
  if (obstacle.empty()) obstacle = detail::import_obstacle(description);
  RouteInfo route = session.route_for(sharing, description.name, obstacle);
  set_zero_copy(route.route == Route::external);
  return std::make_shared<CreatedOrigin>(session, recipe, std::move(route), sharing);
}

std::shared_ptr<detail::Origin> make_working_origin(VkSession& session) {
  return std::make_shared<WorkingOrigin>(session);
}

bool is_working(const detail::Origin& origin) { return typeid(origin) == typeid(WorkingOrigin); }

std::shared_ptr<detail::Origin> make_foreign_origin(VkSession& session, const Description& description,
                                                    const Foreign& foreign, const Sharing& sharing) {
  session.enter();
  const DeviceScope scope(session.device());
  require_cuda_image_limits(description, session.device());
  if (foreign.external || foreign.memory.memory != VK_NULL_HANDLE) require_inside(place_of(foreign), description);
  if (foreign.external) {
    foreign.object->bind(*foreign.external);
    foreign.object->set_contents(detail::contents_of(*foreign.external));
  }

  RouteInfo route = session.route_for(sharing, description.name, obstacle_of(description, foreign));
  BlockCache::Lease lease;
  std::unique_ptr<detail::Link> link;
  try {
    if (route.route == Route::external) {
      lease = lease_memory(session, description, foreign);
      link = make_external_link(session.api(), session.samplers(), session.router(), foreign.object, description,
                                lease.memory, place_of(foreign).offset);
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cuda && error.code() != ErrorCode::vulkan) throw;
    route = session.route_for(sharing, description.name, error.what());
  }
  if (!link) {
    require_transfers(*foreign.object, description, route.reason);
    link = session.stage(foreign.object, description, route);
  }
  auto origin = std::make_shared<ForeignOrigin>(session, route, std::move(link), lease.tenancy);
  if (foreign.external) session.take_from_exporter(*foreign.object);
  return origin;
}

}  // namespace cugfx::vk
