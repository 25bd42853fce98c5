#include "engine.hpp"

#include <algorithm>

#include "fail.hpp"
#include "resource.hpp"

namespace cugfx::detail {

Engine::Engine(const RunnerOptions& options, std::optional<Device> preferred)
    : requested_(options.executor), log_(options.log) {
  if (requested_ == Executor::host) return;
  device_ = options.device ? options.device : preferred;
  if (!device_) device_ = Device::current();
  const DeviceScope scope(device_);
  stream_ = options.stream ? *options.stream : own_stream_.emplace().native();
  order_.emplace(stream_);
}

Engine::~Engine() {
  // Working memory may outlive this, and is then ordered by the legacy stream alone.
  if (own_stream_) ignore(cudaStreamSynchronize(stream_));
}

RunInfo Engine::run(GraphData& graph) {
  const DeviceScope scope(device_);
  Plan& plan = plan_for(graph);
  for (const Claim& claim : plan.claims) claim.resource->require_unmapped();
  execute(plan);
  return {plan.executor, plan.fallback_reason};
}

Plan& Engine::plan_for(GraphData& graph) {
  std::erase_if(graph.plans, [](const Plan& plan) { return plan.runner.expired(); });
  const auto known =
      std::ranges::find_if(graph.plans, [this](const Plan& plan) { return plan.runner.lock().get() == this; });
  const bool is_first = known == graph.plans.end();
  if (!is_first && known->pass_count == graph.passes.size()) return *known;

  Plan plan{.runner = weak_from_this(), .pass_count = graph.passes.size(), .claims = claims_of(graph.passes)};
  for (const Claim& claim : plan.claims) {
    require_usable(*claim.resource);
    claim.resource->require_access(claim.writes ? Access::read_write : Access::read_only);
  }
  build(graph, plan);
  if (!plan.fallback_reason.empty()) log(text("a graph runs on ", plan.executor, ": ", plan.fallback_reason));
  ++graph.stats.instantiations;
  graph.stats.build_reason = is_first ? "first run" : "passes were added";
  return is_first ? graph.plans.emplace_back(std::move(plan)) : *known = std::move(plan);
}

void Engine::require_usable(const Resource& resource) const {
  resource.require_unmapped();
  const Origin& origin = resource.origin();
  if (origin.shared() && origin.maker().get() != this) {
    fail(ErrorCode::wrong_context, resource.name(), "it belongs to another graphics context");
  }
  if (origin.device() != device_) {
    fail(ErrorCode::unreachable_memory, resource.name(), "it is ", origin.kind(),
         origin.device() && device_ ? " on another device" : "", ", which this runner cannot reach",
         "; make it with the runner's working_buffer or working_image");
  }
}

void Engine::build(GraphData& graph, Plan& plan) {
  plan.executor = Engine::executor();
  plan.program = device_ ? make_cuda_graph_program(graph.passes, graph.stats) : make_host_program(graph.passes);
  if (requested_ == Executor::in_queue) plan.fallback_reason = in_queue_obstacle();
}

void Engine::execute(Plan& plan) {
  begin_on(stream_);
  plan.program->run(stream_);
  end_on(stream_);
}

void Engine::wait() {
  if (!device_) return;
  const DeviceScope scope(device_);
  begin_on(stream_);
  check(cudaStreamSynchronize(stream_), "finish the queued work");
}

std::shared_ptr<Origin> Engine::working_origin() { return std::make_shared<Origin>(device_, weak_from_this()); }

void Engine::with_resources(std::span<Resource* const> /*resources*/, Access /*access*/,
                            const std::function<void()>& work) {
  begin_on(stream_);
  work();
  end_on(stream_);
}

void Engine::log(std::string_view message) const {
  if (log_) log_(message);
}

void Engine::begin_on(cudaStream_t stream) {
  if (order_) order_->begin(stream);
}

void Engine::end_on(cudaStream_t stream) {
  if (order_) order_->end(stream);
}

}  // namespace cugfx::detail
