#pragma once

#include <cugfx/internal/origin.hpp>
#include <cugfx/internal/plan.hpp>
#include <cugfx/internal/stream_order.hpp>
#include <cugfx/stream.hpp>

namespace cugfx::detail {

struct Need {
  Resource* resource;
  Access access;
};

/// The state behind a `Runner`. Graphics contexts derive from it to add hand-overs and `in_queue`.
class RunnerState : public std::enable_shared_from_this<RunnerState> {
 public:
  /// `preferred` is used when the options name no device.
  explicit RunnerState(const RunnerOptions& options, std::optional<Device> preferred = {});
  RunnerState(const RunnerState&) = delete;
  RunnerState& operator=(const RunnerState&) = delete;
  virtual ~RunnerState();

  RunInfo run(GraphData& graph, bool recorded = false);
  /// Does the part of `run` that may have to wait for the device: it builds the graph and loads its kernels.
  void prepare(GraphData& graph);
  /// Throws what a host call has thrown, if no run has yet.
  void rethrow_host_failure() { host_failures_->rethrow_any(); }
  virtual void wait();
  virtual std::shared_ptr<MemorySource> working_source();
  PassDurations durations(GraphData& graph);
  /// Calls `work`, which queues on `stream`, in order with the runs, and with the resources that this shares in hand.
  virtual void with_resources(std::span<const Need> needs, cudaStream_t stream, const std::function<void()>& work);

  [[nodiscard]] virtual Executor executor() const { return device_ ? Executor::cuda_graph : Executor::host; }
  [[nodiscard]] std::optional<Device> device() const { return device_; }
  [[nodiscard]] Space home() const { return device_ ? Space::cuda : Space::host; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  void log(std::string_view message) const;

  /// Refuses a resource that is mapped, or that this runner cannot reach.
  void require_usable(const Resource& resource) const;
  /// Orders this runner's next work after other runners' and streams' work on the resource. From now on, direct work
  /// on it is ordered with this runner's.
  void start_using(Resource& resource);

 protected:
  /// Sets the plan's executor, program and fallback reason.
  virtual void build(GraphData& graph, Plan& plan);
  virtual void execute(Plan& plan);
  /// Why `in_queue` is not to be had, if it was asked for.
  [[nodiscard]] virtual std::string in_queue_obstacle() const { return "in_queue needs a Vulkan context"; }

  [[nodiscard]] Executor requested_executor() const { return requested_; }
  /// Keeps all clean-up from waiting for the work queued so far, which may never run.
  void expect_stall();
  void begin_on(cudaStream_t stream);
  void end_on(cudaStream_t stream);

 private:
  Plan* find_plan(GraphData& graph, bool recorded) const;
  Plan& plan_for(GraphData& graph, bool recorded);
  Plan& rebuild(GraphData& graph, bool recorded, std::string_view reason);
  void admit(Claims& claims);
  void execute_in_order(Plan& plan);

  Executor requested_;
  LogCallback log_;
  std::optional<Device> device_;
  std::optional<Stream> own_stream_;
  cudaStream_t stream_ = nullptr;
  std::shared_ptr<StreamOrder> order_;
  /// It carries the order from `cudaStreamPerThread`, and is made at first need.
  std::optional<Event> per_thread_work_;
  std::shared_ptr<HostFailures> host_failures_ = std::make_shared<HostFailures>();
  std::shared_ptr<SpareMemory> spare_memory_ = std::make_shared<SpareMemory>();
};

}  // namespace cugfx::detail
