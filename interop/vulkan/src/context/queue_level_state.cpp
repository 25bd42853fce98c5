#include "context/queue_level_state.hpp"

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/fail.hpp>

#include "routes/clear.hpp"
#include "routes/stage.hpp"

namespace cugfx::vk {

using detail::Claim;
using detail::Description;

QueueLevelState::QueueLevelState(const ContextDesc& desc)
    : VulkanState(desc, load_api(desc)),
      queue_(std::make_unique<Queue>(api(), desc, has_zero_copy().has_value(), [this] { expect_stall(); })),
      barrier_(api()) {
  const DeviceScope scope(device());
  if (!has_zero_copy()) return;
  const auto made = detail::unless_refused({ErrorCode::cuda},
                                           [this] { external_ = std::make_unique<ExternalRouter>(api(), *queue_); });
  if (!made) rule_out_zero_copy(made.error().what());
}

QueueLevelState::~QueueLevelState() {
  if (shut_down([this] { queue_->wait(mark_queue()); }, queue_->lost())) {
    // A stream that has only caught up with graphics may still have to wait for the router's timeline.
    if (external_) detail::finish_before_clean_up(device());
    return;
  }
  if (external_) external_->stop_watching();
  std::ignore = external_.release();
  std::ignore = queue_.release();
}

std::uint64_t QueueLevelState::mark_queue() {
  return queue_->mark(external_ ? std::optional(external_->cuda_so_far()) : std::nullopt);
}

VulkanState::Milestone QueueLevelState::mark() {
  return [this, value = mark_queue()] { return queue_->reached(value); };
}

void QueueLevelState::wait() {
  // The queue is waited for first. CUDA may be waiting for it, and only the queue's wait has a time-out.
  queue_->wait(mark_queue());
  ContextState::wait();
}

void QueueLevelState::require_depth_transfers(const Description& description) const {
  if (queue_->has_graphics() || !description.format || !format_info(*description.format).has_depth()) return;
  detail::fail(ErrorCode::unsupported_format, description.name,
               "a compute queue cannot clear or copy depth; give cugfx a graphics queue");
}

std::unique_ptr<detail::SharedStorage> QueueLevelState::stage(const std::shared_ptr<Object>& object,
                                                              const Description& description, RouteInfo& route) {
  require_depth_transfers(description);
  const std::optional<Device> cuda = device();
  if (cuda && !route.through_host) {
    const Description bytes = detail::describe_bytes(description.name, description.size_bytes());
    const auto buffer = std::make_shared<Object>(api(), bytes, Recipe{.exportable = true});
    auto carrier = share(buffer, bytes);
    if (carrier)
      return stage_on_gpu(description, *cuda, object, make_stage(api(), *queue_, *object, description, buffer),
                          *std::move(carrier));
    stage_through_host_instead(route, carrier.error().what());
  }
  const auto buffer = std::make_shared<Object>(api(), detail::HostStage::size_for(description), description.name);
  return stage_through_host(description, cuda, object, make_stage(api(), *queue_, *object, description, buffer));
}

void QueueLevelState::clear(detail::SharedStorage& storage, const Description& description, Route route) {
  // Vulkan fills a buffer at full speed, so only an image can gain from being cleared by CUDA.
  if (description.format && suits_cuda_clear(*this, description, route)) {
    give_layout(api(), *queue_, object_of(storage));
    clear_with_cuda(*this, storage, description);
    return;
  }
  require_depth_transfers(description);
  vk::clear(api(), *queue_, retire_queue(), object_of(storage), description);
}

void QueueLevelState::take_from_exporter(const Object& object) {
  VkCommandBuffer commands = queue_->begin();
  barrier_.acquire_as_it_rests(object, queue_->family());
  barrier_.record(commands);
  queue_->submit();
}

void QueueLevelState::build(const detail::GraphData& graph, detail::Plan& plan) {
  if (executor() != Executor::in_queue) {
    ContextState::build(graph, plan);
    return;
  }
  const detail::Result<void> built = build_in_queue(graph, plan, *this);
  if (built) return;
  ContextState::build(graph, plan);
  plan.fallback_reason = built.error().what();
}

VkCommandBuffer QueueLevelState::begin(std::span<const Claim> claims) {
  VkCommandBuffer commands = queue_->begin();
  for (const Claim& claim : claims) {
    if (!claim.resource->empty()) barrier_.enter(object_of(storage_of(*claim.resource)));
  }
  barrier_.record(commands);
  return commands;
}

void QueueLevelState::end(VkCommandBuffer commands, std::span<const Claim> claims) {
  for (const Claim& claim : claims) {
    if (!claim.resource->empty()) barrier_.leave(object_of(storage_of(*claim.resource)));
  }
  barrier_.record(commands);
  queue_->submit();
}

}  // namespace cugfx::vk
