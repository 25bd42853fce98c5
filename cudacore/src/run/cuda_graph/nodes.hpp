#pragma once

// How each kind of pass lives in a CUDA graph.

#include <map>

#include <cugfx/internal/graph_data.hpp>
#include <cugfx/internal/result.hpp>

#include "run/host_failures.hpp"

namespace cugfx::detail {

class PassNode {
 public:
  explicit PassNode(BoundPass& pass) : pass_(pass) {}
  PassNode(const PassNode&) = delete;
  PassNode& operator=(const PassNode&) = delete;
  virtual ~PassNode() = default;

  /// Adds the pass, as it is now bound, to a new graph. `settle` follows once that is instantiated.
  cudaGraphNode_t add_to(cudaGraph_t graph) { return node_ = add(graph); }
  virtual void settle(cudaGraphExec_t /*instance*/) {}
  /// Follows a new binding. It refuses if CUDA needs a new instantiation for that.
  virtual Verdict update(cudaGraphExec_t instance) = 0;

  /// Before a launch; may throw to call it off. `launching` and `launch_failed` bracket the launch itself.
  virtual void prepare() {}
  virtual void launching() {}
  virtual void launch_failed() {}

  /// For programmatic dependent launch: its successors may start before it ends, and it may start before its
  /// predecessors end.
  [[nodiscard]] virtual bool releases_early() const { return false; }
  [[nodiscard]] virtual bool starts_early() const { return false; }

 protected:
  virtual cudaGraphNode_t add(cudaGraph_t graph) = 0;

  [[nodiscard]] BoundPass& pass() const { return pass_; }
  [[nodiscard]] const std::string& name() const { return pass_.data().name; }
  [[nodiscard]] cudaGraphNode_t node() const { return node_; }

 private:
  BoundPass& pass_;
  cudaGraphNode_t node_ = nullptr;
};

/// Which of cugfx's own kernels await their predecessors. PTX built for an older GPU has that compiled out, and still
/// runs on a newer one. CUDA is slow to tell, so it is asked once for each kernel, which also loads that kernel.
class ChainedKernels {
 public:
  bool contains(const void* own_kernel, std::string_view name);

 private:
  std::map<const void*, bool> known_;
};

/// What the nodes of one graph share.
struct NodeTools {
  ChainedKernels chained;
  /// The device's, as `CodeReader` takes it.
  int architecture = 0;
  std::shared_ptr<HostFailures> failures;
};

std::unique_ptr<PassNode> make_node(BoundPass& pass, NodeTools& tools);
/// It must outlive the launches of its graph.
std::unique_ptr<PassNode> make_host_call_node(BoundPass& pass, const std::shared_ptr<HostFailures>& failures);

}  // namespace cugfx::detail
