#pragma once

#include <cugfx/internal/context_state.hpp>
#include <cugfx/internal/vulkan_api.hpp>

namespace cugfx::vk {

/// Times passes that run one after another in a command buffer. It may outlive its session, unused.
class Timestamps {
 public:
  Timestamps(const Api& api, detail::ContextState& context, std::size_t passes);
  ~Timestamps() { keeper_->dropped = true; }
  Timestamps(const Timestamps&) = delete;
  Timestamps& operator=(const Timestamps&) = delete;

  void start(VkCommandBuffer commands) const;
  void mark_end(VkCommandBuffer commands, std::size_t pass) const;
  /// Once the command buffer has finished.
  [[nodiscard]] detail::PassDurations durations() const;

 private:
  const Api& api_;
  std::uint32_t count_;
  VkQueryPool pool_;
  /// The session destroys the pool once the queue is done with it.
  std::shared_ptr<detail::Allocation> keeper_;
};

}  // namespace cugfx::vk
