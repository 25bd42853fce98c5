#include <list>
#include <mutex>

#include <cugfx/detail/builtin_passes.hpp>
#include <cugfx/device.hpp>
#include <cugfx/error.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>

#include "run/cuda_graph/nodes.hpp"

namespace cugfx::detail {

namespace {

/// A host node has one pointer for all launches. So each launch queues a copy of its arguments here, and the
/// calls, which come in the same order, take them from the front.
class HostCallNode final : public PassNode {
 public:
  HostCallNode(BoundPass& pass, std::shared_ptr<HostFailures> failures)
      : PassNode(pass), failures_(std::move(failures)) {}

  Verdict update(cudaGraphExec_t /*instance*/) override {
    require_reachable();
    return {};
  }

  void prepare() override {
    failures_->rethrow_from(pass().data());
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) spare_.emplace_back(pass().shared_data());
  }

  void launching() override {
    const std::scoped_lock lock(mutex_);
    spare_.front().copy_arguments(pass());
    queued_.splice(queued_.end(), spare_, spare_.begin());
  }

  void launch_failed() override {
    const std::scoped_lock lock(mutex_);
    spare_.splice(spare_.end(), queued_, std::prev(queued_.end()));
  }

 private:
  void require_reachable() const {
    require_host_memory(pass().data());
    for (const Use& use : pass().data().uses) {
      if (use.target.resource()->source().memory() != Memory::unified || concurrent_access_) continue;
      fail(ErrorCode::unreachable_memory, use.target.name(),
           "on this device the host cannot touch unified memory while any kernel runs; use a pinned buffer");
    }
  }

  cudaGraphNode_t add(cudaGraph_t graph) override {
    require_reachable();
    const cudaHostNodeParams params{[](void* self) { static_cast<HostCallNode*>(self)->call(); }, this};
    cudaGraphNode_t added = nullptr;
    check(cudaGraphAddHostNode(&added, graph, nullptr, 0, &params), "add it to a graph", name());
    return added;
  }

  void call() {
    std::unique_lock lock(mutex_);
    BoundPass& launch = queued_.front();
    lock.unlock();
    try {
      if (!launch.idle()) launch.data().host(launch.arguments());
    } catch (...) {
      failures_->keep(launch.shared_data(), std::current_exception());
    }
    lock.lock();
    spare_.splice(spare_.end(), queued_, queued_.begin());
  }

  std::shared_ptr<HostFailures> failures_;
  bool concurrent_access_ = Device::current().attribute(cudaDevAttrConcurrentManagedAccess) != 0;
  std::mutex mutex_;
  std::list<BoundPass> queued_;
  std::list<BoundPass> spare_;
};

}  // namespace

std::unique_ptr<PassNode> make_host_call_node(BoundPass& pass, const std::shared_ptr<HostFailures>& failures) {
  return std::make_unique<HostCallNode>(pass, failures);
}

}  // namespace cugfx::detail
