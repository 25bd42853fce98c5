#pragma once

// What qualifies for in_queue. Each check throws `unsupported_pass` with the reason.

#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/graph_data.hpp>

namespace cugfx::vk {

/// Requires a kernel whose code and arguments mean the same in the queue as they do in CUDA. It makes no driver call.
void require_portable(const detail::PassData& pass, int architecture);
void require_reachable(const detail::Resource& resource);

/// Vulkan checks nothing of a launch: a wrong one gives wrong pixels or loses the device.
class LaunchLimits {
 public:
  /// CUDA is slow to tell of a kernel, so its passes share one of these.
  LaunchLimits(const detail::PassData& pass, int architecture);

  /// Checks the pass's argument layout and present launch.
  void require(const detail::BoundPass& bound) const;
  void require(const Launch& launch, std::string_view pass_name) const;

 private:
  std::vector<detail::KernelParameter> parameters_;
  std::size_t threads_ = 0;
  std::size_t shared_bytes_ = 0;
};

}  // namespace cugfx::vk
