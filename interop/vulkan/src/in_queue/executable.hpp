#pragma once

#include <cugfx/internal/runner_state.hpp>

#include "in_queue/kernel_cache.hpp"

namespace cugfx::vk {

/// Where a run's launches are recorded.
class CommandTarget {
 public:
  /// These put a barrier against all commands before and after the graph, because `VK_NVX_binary_import` names no
  /// pipeline stage for its launches.
  virtual VkCommandBuffer begin(std::span<const detail::Claim> claims) = 0;
  virtual void end(VkCommandBuffer commands, std::span<const detail::Claim> claims) = 0;

 protected:
  ~CommandTarget() = default;
};

/// What an executable borrows from its context. It must not be run after these have ended.
struct QueueTools {
  const Api& api;
  CommandTarget& target;
  KernelCache& kernels;
  detail::RetireQueue& retire_queue;
  /// The GPU's compute capability as one number, such as 90 for sm_90.
  int architecture;
};

/// Builds an executable that runs in the queue. If the graph does not qualify, the result is an error that says why.
detail::Result<std::unique_ptr<detail::Executable>> make_in_queue_executable(const QueueTools& tools,
                                                                             const detail::Passes& passes, bool timed);

}  // namespace cugfx::vk
