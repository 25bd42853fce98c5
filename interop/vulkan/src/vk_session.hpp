#pragma once

#include <deque>

#include "external_route.hpp"
#include "kernel_cache.hpp"
#include "session.hpp"

namespace cugfx::vk {

class VkSession final : public detail::Session {
 public:
  explicit VkSession(const ContextDesc& desc);
  ~VkSession() override;

  void wait() override;
  std::shared_ptr<detail::Origin> working_origin() override;
  [[nodiscard]] Executor executor() const override;

  /// Chooses the route for one image or buffer.
  std::shared_ptr<detail::Origin> shared_origin(const detail::Description& description, Recipe recipe,
                                                std::optional<Route> requested);
  /// Makes a zeroed object, linked to CUDA by the external route if the recipe is exportable.
  std::shared_ptr<detail::Allocation> allocate(const detail::Description& description, const Recipe& recipe);

 private:
  struct Retired {
    /// The queue's value at which the GPU is done with it, once that is known.
    std::optional<std::uint64_t> after;
    std::unique_ptr<detail::Storage> storage;
  };

  /// Everything that the queue may still be using, so that it can be left alive if the queue hangs.
  struct Vulkan {
    explicit Vulkan(const Api& loaded) : api(loaded), kernels(api) {}

    Api api;
    std::unique_ptr<Queue> queue;
    std::unique_ptr<ExternalRouter> external;
    KernelCache kernels;
    std::deque<Retired> retired;
  };

  VkSession(const ContextDesc& desc, const Api& api);

  void build(detail::GraphData& graph, detail::Plan& plan) override;
  [[nodiscard]] std::string in_queue_obstacle() const override { return in_queue_obstacle_; }
  void retire(std::vector<std::unique_ptr<detail::Storage>>& dropped) override;

  std::unique_ptr<Vulkan> vulkan_;
  std::string in_queue_obstacle_;
};

}  // namespace cugfx::vk
