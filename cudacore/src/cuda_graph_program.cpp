// The cuda_graph executor.

#include <algorithm>

#include "bound_graph.hpp"
#include "fail.hpp"
#include "param_block.hpp"
#include "resource.hpp"

namespace cugfx::detail {

namespace {

cudaFuncAttributes attributes_of(const void* kernel, std::string_view name) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "load its kernel", name);
  return attributes;
}

/// PTX built for an older GPU has `await_predecessors` compiled out, and still runs on a newer one.
bool awaits_predecessors(const void* own_kernel, std::string_view name) {
  return attributes_of(own_kernel, name).ptxVersion >= 90;
}

bool may_read_image(const PassData& pass) {
  return !opaque_part(pass).empty() || std::ranges::any_of(pass.uses, [](const Use& use) {
    return use.effect != Effect::overwrite && use.target.resource()->description().format;
  });
}

cudaKernelNodeParams node_params(BoundPass& pass) {
  const Launch& launch = pass.launch();
  const void* kernel = pass.data().kernel;
  const std::string& name = pass.data().name;
  if (launch.shared_bytes != 0 &&
      std::cmp_greater(launch.shared_bytes, attributes_of(kernel, name).maxDynamicSharedSizeBytes)) {
    const auto bytes = static_cast<int>(std::min<std::size_t>(launch.shared_bytes, std::numeric_limits<int>::max()));
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
          text("reserve ", launch.shared_bytes, " bytes of shared memory"), name);
  }
  return {const_cast<void*>(kernel), launch.grid, launch.block, static_cast<unsigned>(launch.shared_bytes),
          pass.arguments(),          nullptr};
}

class CudaGraphProgram final : public Program {
 public:
  CudaGraphProgram(const Passes& passes, GraphStats& stats)
      : bound_(passes, Space::cuda), params_(bound_.passes()), stats_(stats) {}

  void run(cudaStream_t stream) override {
    params_.refresh();
    if (executable_.get() == nullptr) {
      instantiate();
    } else {
      update();
    }
    check(cudaGraphLaunch(executable_.get(), stream), "launch the graph");
  }

 private:
  /// The parameter block's root kernels come first, then the passes.
  struct Node {
    cudaGraphNode_t handle = nullptr;
    /// Its successors may start before it ends, if they wait for it themselves.
    bool releases_early = false;
    bool may_start_early = false;
    bool enabled = true;
  };

  void instantiate() {
    bound_.refresh();
    graph_ = {};
    nodes_.clear();
    check(cudaGraphCreate(graph_.put(), 0), "create a CUDA graph");

    std::vector<Footprint> footprints;
    for (std::size_t chunk = 0; chunk < params_.chunk_count(); ++chunk) {
      params_.take_change(chunk);
      add_node(params_.node_params(chunk), true, "parameters");
      footprints.push_back(params_.footprint_of_chunk(chunk));
    }
    for (BoundPass& pass : bound_.passes()) {
      Node& node = add_node(node_params(pass), pass.data().own_kernel, pass.data().name);
      // CUDA promises fresh texture and surface caches only to a kernel that starts after the writer's end.
      node.may_start_early = node.releases_early && !may_read_image(pass.data());
      params_.add_reads(pass, footprints.emplace_back(footprint_of(pass.data())));
    }
    const std::vector<Predecessors> predecessors = order(footprints);
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      for (const std::uint32_t earlier : predecessors[index]) add_edge(nodes_[earlier], nodes_[index]);
    }

    check(cudaGraphInstantiate(executable_.put(), graph_.get(), 0), "instantiate the graph");
    for (std::size_t index = 0; index < bound_.passes().size(); ++index) switch_node(index);
  }

  Node& add_node(const cudaKernelNodeParams& params, bool own_kernel, std::string_view name) {
    Node node{.releases_early = own_kernel && awaits_predecessors(params.func, name)};
    check(cudaGraphAddKernelNode(&node.handle, graph_.get(), nullptr, 0, &params), "add its kernel to a graph", name);
    return nodes_.emplace_back(node);
  }

  void add_edge(const Node& from, const Node& to) {
    cudaGraphEdgeData kind{};
    if (from.releases_early && to.may_start_early) {
      kind.from_port = cudaGraphKernelNodePortProgrammatic;
      kind.type = cudaGraphDependencyTypeProgrammatic;
    }
#if CUDART_VERSION >= 13000
    const auto add = cudaGraphAddDependencies;
#else
    const auto add = cudaGraphAddDependencies_v2;
#endif
    // One edge a call: given several, driver 580 makes them all of the first one's kind.
    check(add(graph_.get(), &from.handle, &to.handle, &kind, 1), "order the graph's passes");
  }

  void update() {
    for (std::size_t chunk = 0; chunk < params_.chunk_count(); ++chunk) {
      if (params_.take_change(chunk)) set_node(nodes_[chunk], params_.node_params(chunk), "parameters");
    }
    bound_.refresh([this](std::size_t index) {
      BoundPass& pass = bound_.passes()[index];
      set_node(node_of_pass(index), node_params(pass), pass.data().name);
      switch_node(index);
    });
  }

  void set_node(const Node& node, const cudaKernelNodeParams& params, std::string_view name) {
    check(cudaGraphExecKernelNodeSetParams(executable_.get(), node.handle, &params), "update its graph node", name);
    ++stats_.node_updates;
  }

  /// cugfx's own kernels stay in the chain when idle, since their successors may rely on their waiting.
  void switch_node(std::size_t index) {
    const BoundPass& pass = bound_.passes()[index];
    Node& node = node_of_pass(index);
    const bool enabled = pass.data().own_kernel || !pass.idle();
    if (enabled == node.enabled) return;
    check(cudaGraphNodeSetEnabled(executable_.get(), node.handle, enabled ? 1 : 0), "switch its graph node",
          pass.data().name);
    node.enabled = enabled;
  }

  Node& node_of_pass(std::size_t index) { return nodes_[params_.chunk_count() + index]; }

  BoundGraph bound_;
  ParamBlock params_;
  GraphStats& stats_;
  std::vector<Node> nodes_;
  CudaOwner<cudaGraph_t, cudaGraphDestroy> graph_;
  CudaOwner<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace

std::unique_ptr<Program> make_cuda_graph_program(const Passes& passes, GraphStats& stats) {
  return std::make_unique<CudaGraphProgram>(passes, stats);
}

}  // namespace cugfx::detail
