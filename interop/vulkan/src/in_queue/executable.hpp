#pragma once

#include <cugfx/internal/runner_state.hpp>

#include "in_queue/kernel_cache.hpp"

namespace cugfx::vk {

/// Where a run's launches are recorded.
class CommandTarget {
 public:
  /// These fence the graph against all commands, since the extension names no pipeline stage for its launches.
  virtual VkCommandBuffer begin(std::span<const detail::Claim> claims) = 0;
  virtual void end(VkCommandBuffer commands, std::span<const detail::Claim> claims) = 0;

 protected:
  ~CommandTarget() = default;
};

/// A program is not run after these have ended.
struct QueueTools {
  const Api& api;
  CommandTarget& target;
  KernelCache& kernels;
  detail::RetireQueue& retire_queue;
  /// The GPU's, as `CodeReader` takes it.
  int architecture;
};

/// It refuses, with the reason, if the graph does not qualify.
detail::Result<std::unique_ptr<detail::Executable>> make_in_queue_executable(const QueueTools& tools,
                                                                             const detail::Passes& passes, bool timed);

}  // namespace cugfx::vk
