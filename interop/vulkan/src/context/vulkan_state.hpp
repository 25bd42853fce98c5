#pragma once

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/vulkan_objects.hpp>

#include "in_queue/executable.hpp"
#include "routes/block_cache.hpp"
#include "routes/sampler_cache.hpp"

namespace cugfx::vk {

/// What the two levels of the Vulkan API have in common.
class VulkanState : public detail::ContextState {
 public:
  std::shared_ptr<detail::MemorySource> working_source() final;
  [[nodiscard]] Executor executor() const final;

  [[nodiscard]] const Api& api() const { return vulkan_->api; }
  BlockCache& blocks() { return blocks_; }
  SamplerCache& samplers() { return vulkan_->samplers; }

  /// As `choose_route`, for the routes that this level has.
  virtual RouteInfo route_for(const Sharing& sharing, std::string_view name, const detail::Verdict& possible) = 0;
  virtual detail::Router& router() = 0;
  /// If CUDA refuses the buffer that would keep the copies on the GPU, they go through the host, and `route` says so.
  virtual std::unique_ptr<detail::SharedStorage> stage(const std::shared_ptr<Object>& object,
                                                       const detail::Description& description, RouteInfo& route) = 0;
  /// Readies an object that cugfx has just made, before anything else is queued on it: zeroes it, or takes it from
  /// whoever exported its memory.
  virtual void clear(detail::SharedStorage& storage, const detail::Description& description, Route route) = 0;
  virtual void take_from_exporter(const Object& object) = 0;
  /// The layout that the application asked for, at the level where images have one to rest in.
  [[nodiscard]] virtual VkImageLayout resting_layout(VkImageLayout asked) const = 0;

  /// Shows CUDA an exportable object that cugfx has allocated, unless CUDA refuses to import it.
  detail::Result<std::unique_ptr<detail::SharedStorage>> share(const std::shared_ptr<Object>& object,
                                                               const detail::Description& description);

 protected:
  using Milestone = detail::RetireQueue::Milestone;

  VulkanState(const ContextDesc& desc, const Api& api);

  bool ready_to_free() override;
  /// For a derived destructor: takes the storage from every resource, and destroys it after `wait_for_gpu`. False if
  /// that timed out: the GPU may yet run what it was given, so everything is left alive, and the caller must do
  /// likewise.
  bool shut_down(const std::function<void()>& wait_for_gpu, bool already_reported = false);

  /// Sets the plan's executor and executable, unless the graph does not qualify.
  detail::Result<void> build_in_queue(const detail::GraphData& graph, detail::Plan& plan, CommandTarget& target);
  [[nodiscard]] detail::Verdict has_in_queue() const final;

 private:
  /// Everything that the GPU may still be using.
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
