#pragma once

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/vulkan_objects.hpp>

#include "in_queue/executable.hpp"
#include "routes/block_cache.hpp"
#include "routes/sampler_cache.hpp"

namespace cugfx::vk {

/// The state that the queue level (`vk::Context`) and the engine level (`EngineContext`) have in common.
class VulkanState : public detail::ContextState {
 public:
  std::shared_ptr<detail::MemorySource> working_source() final;
  [[nodiscard]] Executor executor() const final;

  [[nodiscard]] const Api& api() const { return vulkan_->api; }
  BlockCache& blocks() { return blocks_; }
  SamplerCache& samplers() { return vulkan_->samplers; }

  /// Does what `choose_route` does, among the routes that this level has.
  virtual RouteInfo route_for(const Sharing& sharing, std::string_view name, const detail::Verdict& possible) = 0;
  virtual detail::Router& router() = 0;
  /// Shares an object by the staged route. If CUDA refuses the buffer that would keep the copies on the GPU, they go
  /// through the host, and `route` is changed to say so.
  virtual std::unique_ptr<detail::SharedStorage> stage(const std::shared_ptr<Object>& object,
                                                       const detail::Description& description, RouteInfo& route) = 0;
  /// These two ready an object that cugfx has just made, before anything else is queued on it. One zeroes new memory,
  /// and the other takes imported memory over from whoever exported it.
  virtual void clear(detail::SharedStorage& storage, const detail::Description& description, Route route) = 0;
  virtual void take_from_exporter(const Object& object) = 0;
  /// Gives the layout that an image rests in between runs. At the queue level that is the one that was asked for. At
  /// the engine level each hand-over names its own layouts, so it is always the general one.
  [[nodiscard]] virtual VkImageLayout resting_layout(VkImageLayout asked) const = 0;

  /// Shows CUDA an exportable object that cugfx has allocated, unless CUDA refuses to import it.
  detail::Result<std::unique_ptr<detail::SharedStorage>> share(const std::shared_ptr<Object>& object,
                                                               const detail::Description& description);

 protected:
  using Milestone = detail::RetireQueue::Milestone;

  VulkanState(const ContextDesc& desc, const Api& api);

  bool ready_to_free() override;
  /// A derived destructor calls this. It takes every object from the retire queue, and destroys them after
  /// `wait_for_gpu`. It gives false if that timed out or CUDA is stalled. The GPU may then still run what it was given,
  /// so everything is left alive, and the caller must leak its own Vulkan objects too.
  bool shut_down(const std::function<void()>& wait_for_gpu, bool already_reported = false);

  /// Sets the plan's executor and executable, unless the graph does not qualify.
  detail::Result<void> build_in_queue(const detail::GraphData& graph, detail::Plan& plan, CommandTarget& target);
  [[nodiscard]] detail::Verdict has_in_queue() const final;

 private:
  /// Everything that the GPU may still be using. It is kept together so that `shut_down` can leak it all at once.
  struct Vulkan {
    explicit Vulkan(const Api& loaded) : api(loaded), kernels(api), samplers(api) {}

    Api api;
    KernelCache kernels;
    SamplerCache samplers;
    /// What the retire queue still held when the context ended.
    std::vector<std::shared_ptr<void>> last_objects;
  };

  std::unique_ptr<Vulkan> vulkan_;
  BlockCache blocks_;
};

Api load_api(const ContextDesc& desc);

}  // namespace cugfx::vk
