#include <cugfx/runner.hpp>

#include "engine.hpp"
#include "fail.hpp"
#include "resource.hpp"

namespace cugfx {

std::string_view to_string(Executor executor) {
  if (executor == Executor::cuda_graph) return "cuda_graph";
  return executor == Executor::in_queue ? "in_queue" : "host";
}

Runner::Runner(const RunnerOptions& options) : engine_(std::make_shared<detail::Engine>(options)) {}

const std::shared_ptr<detail::Engine>& Runner::engine() const {
  if (!engine_) detail::fail(ErrorCode::no_context, {}, "the runner or context was moved from");
  return engine_;
}

RunInfo Runner::run(const Graph& graph) { return engine()->run(graph.data()); }

void Runner::wait() {
  engine()->wait();
  engine()->rethrow_host_failure();
}

std::vector<PassTime> Runner::pass_times(const Graph& graph) {
  std::vector<PassTime> times;
  for (const auto& time : engine()->durations(graph.data()))
    times.push_back({graph.data().passes[times.size()]->name, time});
  return times;
}

Image Runner::working_image(const ImageDesc& desc) {
  return Image(std::make_shared<detail::Resource>(detail::describe(desc), working_origin()));
}

std::shared_ptr<detail::Origin> Runner::working_origin() { return engine()->working_origin(); }

Executor Runner::executor() const { return engine()->executor(); }

std::optional<Device> Runner::device() const { return engine()->device(); }

cudaStream_t Runner::stream() const { return engine()->stream(); }

}  // namespace cugfx
