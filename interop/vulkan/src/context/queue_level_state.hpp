#pragma once

#include "context/vulkan_state.hpp"
#include "routes/external_route.hpp"

namespace cugfx::vk {

/// The state behind a `vk::Context`. It submits its own barriers, copies and kernels to the borrowed queue.
class QueueLevelState final : public VulkanState, private CommandTarget {
 public:
  explicit QueueLevelState(const ContextDesc& desc);
  ~QueueLevelState() override;

  void wait() override;

  RouteInfo route_for(const Sharing& sharing, std::string_view name, const detail::Verdict& possible) override {
    return choose_route(sharing, name, Route::external, possible);
  }
  detail::Router& router() override { return *external_; }
  std::unique_ptr<detail::SharedStorage> stage(const std::shared_ptr<Object>& object,
                                               const detail::Description& description, RouteInfo& route) override;
  void clear(detail::SharedStorage& storage, const detail::Description& description, Route route) override;
  void take_from_exporter(const Object& object) override;
  [[nodiscard]] VkImageLayout resting_layout(VkImageLayout asked) const override { return asked; }

 private:
  void build(const detail::GraphData& graph, detail::Plan& plan) override;
  Milestone mark() override;
  /// Makes an empty submit that follows all work so far, including CUDA's on parked slots, and returns its value.
  std::uint64_t mark_queue();
  void require_depth_transfers(const detail::Description& description) const;

  VkCommandBuffer begin(std::span<const detail::Claim> claims) override;
  void end(VkCommandBuffer commands, std::span<const detail::Claim> claims) override;

  std::unique_ptr<Queue> queue_;
  std::unique_ptr<ExternalRouter> external_;
  Barrier barrier_;
};

}  // namespace cugfx::vk
