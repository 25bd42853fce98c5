#pragma once

#include <cugfx/internal/retire_queue.hpp>
#include <cugfx/internal/runner_state.hpp>
#include <cugfx/internal/vulkan_api.hpp>

namespace cugfx::vk {

/// Times passes that run one after another in a command buffer. It may outlive its context, but must not be used then.
class Timestamps {
 public:
  Timestamps(const Api& api, detail::RetireQueue& retire_queue, std::size_t passes);

  void start(VkCommandBuffer commands) const;
  void mark_end(VkCommandBuffer commands, std::size_t pass) const;
  /// Call this once the command buffer has finished.
  [[nodiscard]] detail::PassDurations durations() const;

 private:
  const Api& api_;
  std::uint32_t count_;
  VkQueryPool pool_;
  detail::Kept<Owned<VkQueryPool>> kept_pool_;
};

}  // namespace cugfx::vk
