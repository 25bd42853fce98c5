#pragma once

#include <chrono>

#include <cugfx/device.hpp>
#include <cugfx/graph.hpp>
#include <cugfx/log.hpp>

namespace cugfx {

namespace detail {
class RunnerState;
}

enum class Executor : std::uint8_t {
  cuda_graph,  ///< one instantiated CUDA graph, updated in place
  in_queue,    ///< the same kernels in a Vulkan command buffer, with no context switch
  host,        ///< CPU threads, with no CUDA call
};

std::string_view to_string(Executor executor);

struct RunInfo {
  Executor executor{};
  /// Why that is not the executor that was asked for, or empty. Valid until the graph next runs or is destroyed.
  std::string_view reason{};
};

struct PassTime {
  std::string name;
  std::chrono::duration<double, std::micro> time{};
};

struct RunnerOptions {
  Executor executor = Executor::cuda_graph;
  /// By default the GPU that runs the graphics, if any, else the current device.
  std::optional<Device> device{};
  /// Borrowed. By default a new stream that is ordered with CUDA's default stream, legacy or per-thread.
  std::optional<cudaStream_t> stream{};
  LogCallback log = log_to_stderr;
};

/// Runs graphs, and makes memory that its executor can reach. Graphics contexts are runners too.
/// One thread at a time may use it.
class Runner {
 public:
  explicit Runner(const RunnerOptions& options = {});
  Runner(Runner&&) noexcept = default;
  Runner& operator=(Runner&&) noexcept = default;

  /// Queues one run with the parameters' values of this moment. Only `host` waits for it.
  RunInfo run(const Graph& graph);
  /// Waits for everything that this runner has queued. It throws what a host call threw, unless a run already has.
  void wait();
  /// The time of each pass in the graph's last run here, which it waits for. Needs `Graph::time_passes`.
  [[nodiscard]] std::vector<PassTime> pass_times(const Graph& graph);

  template <class T, int Rank = 1>
  [[nodiscard]] Buffer<T, Rank> working_buffer(Extent extent, std::string name = "working buffer") {
    Buffer<T, Rank> buffer(detail::make_empty_buffer(working_source(), {Rank, sizeof(T)}, std::move(name)));
    buffer.resize(extent);
    return buffer;
  }
  [[nodiscard]] Image working_image(const ImageDesc& desc);

  /// The executor for graphs that qualify.
  [[nodiscard]] Executor executor() const;
  /// None on the `host` executor.
  [[nodiscard]] std::optional<Device> device() const;
  /// Where CUDA graphs are launched. Null on the `host` executor.
  [[nodiscard]] cudaStream_t stream() const;

 protected:
  explicit Runner(std::shared_ptr<detail::RunnerState> state) : state_(std::move(state)) {}
  [[nodiscard]] const std::shared_ptr<detail::RunnerState>& state() const;

 private:
  std::shared_ptr<detail::MemorySource> working_source();

  std::shared_ptr<detail::RunnerState> state_;
};

}  // namespace cugfx
