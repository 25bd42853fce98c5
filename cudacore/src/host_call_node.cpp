#include <list>
#include <mutex>

#include <cugfx/detail/builtin_passes.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/device.hpp>
#include <cugfx/error.hpp>

#include "graph_nodes.hpp"

namespace cugfx::detail {

namespace {

/// A host node has one pointer for all launches. So each launch queues a copy of its arguments here, and the
/// calls, which come in the same order, take them from the front.
class HostCallNode final : public PassNode {
 public:
  using PassNode::PassNode;

  ~HostCallNode() override {
    std::unique_lock lock(mutex_);
    if (queued_.empty()) return;
    lock.unlock();
    const DeviceScope scope(device_);
    ignore(cudaDeviceSynchronize());
  }

  std::string_view update(cudaGraphExec_t /*executable*/) override {
    require_host_memory(pass().data());
    return {};
  }

  void prepare() override {
    const std::scoped_lock lock(mutex_);
    if (pass().data().thrown) std::rethrow_exception(std::exchange(pass().data().thrown, nullptr));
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
  cudaGraphNode_t add(cudaGraph_t graph) override {
    require_host_memory(pass().data());
    const cudaHostNodeParams params{[](void* self) { static_cast<HostCallNode*>(self)->call(); }, this};
    cudaGraphNode_t added = nullptr;
    check(cudaGraphAddHostNode(&added, graph, nullptr, 0, &params), "add it to a graph", name());
    return added;
  }

  void call() {
    std::unique_lock lock(mutex_);
    BoundPass& launch = queued_.front();
    lock.unlock();
    std::exception_ptr thrown;
    try {
      if (!launch.idle()) launch.data().host(launch.arguments());
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    if (!pass().data().thrown) pass().data().thrown = thrown;
    spare_.splice(spare_.end(), queued_, queued_.begin());
  }

  Device device_ = Device::current();
  std::mutex mutex_;
  std::list<BoundPass> queued_;
  std::list<BoundPass> spare_;
};

}  // namespace

std::unique_ptr<PassNode> make_host_call_node(BoundPass& pass) { return std::make_unique<HostCallNode>(pass); }

}  // namespace cugfx::detail
