#include "vk_session.hpp"

#include "external_link.hpp"
#include "in_queue_program.hpp"
#include "local_storage.hpp"
#include "vk_stage.hpp"

namespace cugfx::vk {

using detail::Description;
using detail::Space;

namespace {

class VkOrigin final : public detail::SharedOrigin {
 public:
  VkOrigin(VkSession& session, const Recipe& recipe, RouteInfo route)
      : SharedOrigin(session.device(), session.weak_from_this()), recipe_(recipe) {
    set_route(std::move(route));
  }

  [[nodiscard]] bool reaches(Space space) const override {
    return space == home() || (space == Space::vulkan && recipe_.in_queue);
  }

  std::shared_ptr<detail::Allocation> allocate(const Description& description, OptionalStream /*stream*/) override {
    return std::static_pointer_cast<VkSession>(enter_session(*this, description.name))->allocate(description, recipe_);
  }

 private:
  Recipe recipe_;
};

}  // namespace

VkSession::VkSession(const ContextDesc& desc) : VkSession(desc, Api(desc)) {}

VkSession::VkSession(const ContextDesc& desc, const Api& api)
    : Session({desc.executor, desc.cuda_device, desc.stream, desc.log},
              {"Vulkan", api.device_name, api.uuid, Route::external}),
      vulkan_(std::make_unique<Vulkan>(api)) {
  if (zero_copy_obstacle().empty()) rule_out_zero_copy(export_obstacle(api));
  const bool zero_copy = zero_copy_obstacle().empty();
  const DeviceScope scope(device());
  vulkan_->queue = std::make_unique<Queue>(vulkan_->api, desc, zero_copy);
  if (zero_copy) vulkan_->external = std::make_unique<ExternalRouter>(vulkan_->api, *vulkan_->queue);

  in_queue_obstacle_ = zero_copy_obstacle();
  if (zero_copy && (api.CmdCuLaunchKernelNVX == nullptr || api.GetImageViewHandleNVX == nullptr)) {
    in_queue_obstacle_ = "the device lacks VK_NVX_binary_import and VK_NVX_image_view_handle, or they are not enabled";
  }
}

VkSession::~VkSession() {
  const DeviceScope scope(device());
  for (auto& storage : take_all_storage()) vulkan_->retired.push_back({{}, std::move(storage)});
  try {
    vulkan_->queue->wait(vulkan_->queue->mark());
  } catch (const Error& error) {
    log(error.what());
    // A lost device may be cleaned up. One that is merely stuck may yet run what it was given.
    if (error.code() == ErrorCode::timeout) {
      abandon();
      std::ignore = vulkan_.release();
    }
  }
  vulkan_.reset();
}

void VkSession::wait() {
  // The queue first, because its wait has a time-out and CUDA may be waiting for it.
  vulkan_->queue->wait(vulkan_->queue->mark());
  Session::wait();
}

Executor VkSession::executor() const {
  const bool in_queue = requested_executor() == Executor::in_queue && in_queue_obstacle_.empty();
  return in_queue ? Executor::in_queue : Session::executor();
}

std::shared_ptr<detail::Origin> VkSession::working_origin() {
  if (executor() != Executor::in_queue) return Session::working_origin();
  return std::make_shared<VkOrigin>(*this, Recipe{.exportable = true, .in_queue = true}, RouteInfo{Route::external});
}

std::shared_ptr<detail::Origin> VkSession::shared_origin(const Description& description, Recipe recipe,
                                                         std::optional<Route> requested) {
  const auto set_zero_copy = [&](bool zero_copy) {
    recipe.exportable = zero_copy;
    recipe.in_queue = zero_copy && executor() == Executor::in_queue;
  };
  set_zero_copy(zero_copy_obstacle().empty());
  RouteInfo route = choose_route(requested, description.name, export_obstacle(vulkan_->api, description, recipe));
  set_zero_copy(route.route == Route::external);
  return std::make_shared<VkOrigin>(*this, recipe, std::move(route));
}

std::shared_ptr<detail::Allocation> VkSession::allocate(const Description& description, const Recipe& recipe) {
  const DeviceScope scope(device());
  if (const auto cuda = device(); cuda && description.format) require_cuda_image_limits(description, *cuda);
  const Api& api = vulkan_->api;
  Queue& queue = *vulkan_->queue;
  const auto object = std::make_shared<Object>(api, description, recipe);
  std::unique_ptr<detail::Link> link =
      recipe.exportable ? make_external_link(api, *vulkan_->external, object, description)
                        : make_staged_link(description, device(), object, make_stage(api, queue, *object, description));
  object->record_clear(queue.begin());
  queue.submit();
  return adopt(std::move(link));
}

void VkSession::build(detail::GraphData& graph, detail::Plan& plan) {
  if (executor() != Executor::in_queue) {
    Session::build(graph, plan);
    return;
  }
  try {
    plan.program =
        make_in_queue_program({vulkan_->api, *vulkan_->queue, vulkan_->kernels, *this}, graph.passes, graph.timed);
    plan.executor = Executor::in_queue;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported_pass && error.code() != ErrorCode::vulkan) throw;
    Session::build(graph, plan);
    plan.fallback_reason = error.what();
  }
}

void VkSession::retire(std::vector<std::unique_ptr<detail::Storage>>& dropped) {
  std::deque<Retired>& retired = vulkan_->retired;
  for (auto& storage : dropped) retired.push_back({{}, std::move(storage)});
  if (!retired.empty() && !retired.back().after) {
    const std::uint64_t value = vulkan_->queue->mark();
    for (Retired& entry : retired) entry.after = entry.after.value_or(value);
  }
  while (!retired.empty() && vulkan_->queue->reached(retired.front().after.value_or(0))) retired.pop_front();
}

}  // namespace cugfx::vk
