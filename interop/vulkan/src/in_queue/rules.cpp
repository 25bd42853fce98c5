#include "in_queue/rules.hpp"

#include <algorithm>

#include <cugfx/internal/device_code.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::vk {

using detail::PassData;
using detail::PassKind;

namespace {

/// More needs an opt-in that Vulkan cannot give.
constexpr std::size_t max_shared_bytes = std::size_t{48} * 1024;
/// CUDA grows its stacks to fit a kernel, and the queue does not: there, a kernel that needs 16 KiB hangs.
constexpr std::size_t max_stack_bytes = 512;

template <class... Parts>
[[noreturn]] void disqualify(std::string_view object, const Parts&... reason) {
  detail::fail(ErrorCode::unsupported_pass, object, reason...);
}

}  // namespace

void require_portable(const PassData& pass, int architecture) {
  if (pass.kind == PassKind::host_call) disqualify(pass.name, "a Vulkan queue cannot call the host");
  if (pass.kind == PassKind::capture) disqualify(pass.name, "captured work needs a CUDA stream");
  for (const auto find_obstacle : {detail::hidden_reach, detail::stored_addresses}) {
    if (const std::string obstacle = find_obstacle(pass, architecture); !obstacle.empty())
      disqualify(pass.name, obstacle);
  }
  if (std::ranges::any_of(pass.arguments, &detail::Argument::checked)) {
    disqualify(pass.name,
               "it is built with CUGFX_CHECKED, and Vulkan cannot reach the memory that faults are reported to");
  }
}

void require_reachable(const detail::Resource& resource) {
  if (resource.source().reaches(detail::Space::vulkan)) return;
  disqualify(resource.name(), "it is ", resource.source().kind(), ", which Vulkan cannot reach");
}

LaunchLimits::LaunchLimits(const PassData& pass, int architecture)
    : parameters_(detail::kernel_parameters(pass.kernel, pass.name)) {
  const cudaFuncAttributes attributes = detail::attributes_of(pass.kernel, pass.name);
  if (attributes.clusterDimMustBeSet != 0 || attributes.requiredClusterWidth != 0)
    disqualify(pass.name, "it uses thread block clusters");
  if (attributes.localSizeBytes > max_stack_bytes) {
    disqualify(pass.name, "its kernel '", detail::kernel_name(pass.kernel, architecture), "' needs ",
               attributes.localSizeBytes, " bytes of stack a thread, and the queue has ", max_stack_bytes,
               "; move its large arrays to a working buffer");
  }
  threads_ = static_cast<std::size_t>(attributes.maxThreadsPerBlock);
  shared_bytes_ = max_shared_bytes - std::min(attributes.sharedSizeBytes, max_shared_bytes);
}

void LaunchLimits::require(const detail::BoundPass& bound) const {
  const PassData& pass = bound.data();
  for (std::size_t i = 0; i < pass.arguments.size(); ++i) {
    if (i >= parameters_.size() || parameters_[i].offset != bound.offset_of(i) ||
        parameters_[i].size != pass.arguments[i].size)
      disqualify(pass.name, "its kernel lays out parameter ", i, " differently from the host");
  }
  if (has_work(pass)) require(pass.launch(pass), pass.name);
}

void LaunchLimits::require(const Launch& launch, std::string_view pass_name) const {
  if (launch.shared_bytes > shared_bytes_) disqualify(pass_name, "it uses more than 48 KiB of shared memory");
  if (Extent(launch.block.x, launch.block.y, launch.block.z).count() > threads_) {
    disqualify(pass_name, "its block has more threads than its kernel allows");
  }
}

}  // namespace cugfx::vk
