#pragma once

// What qualifies for in_queue. Each check throws `unsupported_pass` with the reason.

#include "bound_pass.hpp"

namespace cugfx::vk {

/// A kernel whose arguments all mean something in Vulkan's address space.
void require_portable(const detail::PassData& pass);
void require_reachable(const detail::Resource& resource);

/// Vulkan checks nothing of a launch: a wrong one gives wrong pixels or loses the device.
class LaunchLimits {
 public:
  /// Checks the pass's argument layout and present launch.
  explicit LaunchLimits(const detail::BoundPass& bound);

  void require(const Launch& launch, std::string_view pass_name) const;

 private:
  std::size_t threads_ = 0;
  std::size_t shared_bytes_ = 0;
};

}  // namespace cugfx::vk
