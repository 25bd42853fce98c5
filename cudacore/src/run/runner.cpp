#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>
#include <cugfx/internal/runner_state.hpp>
#include <cugfx/runner.hpp>

namespace cugfx {

std::string_view to_string(Executor executor) {
  if (executor == Executor::cuda_graph) return "cuda_graph";
  return executor == Executor::in_queue ? "in_queue" : "host";
}

Runner::Runner(const RunnerOptions& options) : state_(std::make_shared<detail::RunnerState>(options)) {}

const std::shared_ptr<detail::RunnerState>& Runner::state() const {
  if (!state_) detail::fail(ErrorCode::no_context, {}, "the runner or context was moved from");
  return state_;
}

RunInfo Runner::run(const Graph& graph) { return state()->run(graph.data()); }

RunInfo Runner::run(const Graph& graph, cudaStream_t stream) { return state()->run(graph.data(), stream); }

void Runner::wait() {
  state()->wait();
  state()->rethrow_host_failure();
}

std::vector<PassTime> Runner::pass_times(const Graph& graph) {
  std::vector<PassTime> times;
  for (const auto& time : state()->durations(graph.data()))
    times.push_back({graph.data().passes[times.size()]->name, time});
  return times;
}

Image Runner::working_image(const ImageDesc& desc) {
  return Image(std::make_shared<detail::Resource>(detail::describe(desc), working_source()));
}

std::shared_ptr<detail::MemorySource> Runner::working_source() { return state()->working_source(); }

Executor Runner::executor() const { return state()->executor(); }

std::optional<Device> Runner::device() const { return state()->device(); }

cudaStream_t Runner::stream() const { return state()->reveal_stream(); }

}  // namespace cugfx
