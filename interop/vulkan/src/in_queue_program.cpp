// The in_queue executor.

#include "in_queue_program.hpp"

#include <cuda.h>

#include <algorithm>

#include "barrier.hpp"
#include "bound_graph.hpp"
#include "fail.hpp"

namespace cugfx::vk {

using detail::BoundPass;
using detail::PassData;
using detail::Space;

namespace {

/// More needs an opt-in that Vulkan cannot give.
constexpr std::size_t max_shared_bytes = std::size_t{48} * 1024;

template <class... Parts>
[[noreturn]] void disqualify(std::string_view object, const Parts&... reason) {
  detail::fail(ErrorCode::unsupported_pass, object, reason...);
}

void require_portable_arguments(const PassData& pass) {
  const std::string_view opaque = opaque_part(pass);
  if (!opaque.empty()) disqualify(pass.name, "it takes ", opaque, ", so it may use memory that Vulkan cannot reach");
  for (const detail::Use& use : pass.uses) {
    const detail::Origin& origin = use.target.resource()->origin();
    if (!origin.reaches(Space::vulkan))
      disqualify(use.target.name(), "it is ", origin.kind(), ", which Vulkan cannot reach");
  }
}

/// Vulkan checks nothing of a launch: a wrong one gives wrong pixels or loses the device.
void require_launchable(const BoundPass& bound) {
  const PassData& pass = bound.data();
  for (std::size_t i = 0; i < pass.arguments.size(); ++i) {
    std::size_t offset = 0;
    std::size_t size = 0;
    cugfx::check(cudaFuncGetParamInfo(pass.kernel, i, &offset, &size), "query its kernel's parameters", pass.name);
    if (offset != bound.offset_of(i) || size != pass.arguments[i].size) {
      disqualify(pass.name, "its kernel lays out parameter ", i, " differently from the host");
    }
  }
  cudaFuncAttributes attributes{};
  cugfx::check(cudaFuncGetAttributes(&attributes, pass.kernel), "query its kernel", pass.name);
  const Launch launch = pass.launch(pass);
  if (launch.shared_bytes > max_shared_bytes - std::min(attributes.sharedSizeBytes, max_shared_bytes)) {
    disqualify(pass.name, "it uses more than 48 KiB of shared memory");
  }
  if (attributes.clusterDimMustBeSet != 0 || attributes.requiredClusterWidth != 0) {
    disqualify(pass.name, "it uses thread block clusters");
  }
  if (std::cmp_greater(Extent(launch.block.x, launch.block.y, launch.block.z).count(), attributes.maxThreadsPerBlock)) {
    disqualify(pass.name, "its block has more threads than its kernel allows");
  }
}

class InQueueProgram final : public detail::Program {
 public:
  InQueueProgram(const Api& api, Queue& queue, KernelCache& kernels, const detail::Passes& passes,
                 std::span<const detail::Claim> claims)
      : api_(api), queue_(queue), bound_(passes, Space::vulkan), claims_(claims.begin(), claims.end()), barrier_(api) {
    std::vector<detail::Footprint> footprints;
    for (const auto& pass : passes) {
      require_portable_arguments(*pass);
      footprints.push_back(footprint_of(*pass));
    }
    const std::vector<detail::Predecessors> predecessors = order(footprints);
    for (std::size_t index = 0; index < passes.size(); ++index) {
      const BoundPass& pass = bound_.passes()[index];
      require_launchable(pass);
      std::size_t wave = 0;
      for (const std::uint32_t earlier : predecessors[index]) wave = std::max(wave, steps_[earlier].wave + 1);
      steps_.push_back({&pass, kernels.function(pass.data()), wave});
    }
    std::ranges::sort(steps_, {}, &Step::wave);
  }

  void run(cudaStream_t /*stream*/) override {
    bound_.refresh();
    VkCommandBuffer commands = queue_.begin();
    // The extension names no pipeline stage for its launches, so the graph is fenced against all commands.
    fence(commands, &Barrier::enter);
    std::optional<std::size_t> wave;
    for (const Step& step : steps_) {
      if (step.pass->idle()) continue;
      if (wave && *wave != step.wave) separate_waves(commands);
      wave = step.wave;
      launch(commands, step);
    }
    fence(commands, &Barrier::leave);
    queue_.submit();
  }

 private:
  /// The passes of one wave are independent, and need no barrier between them.
  struct Step {
    const BoundPass* pass;
    VkCuFunctionNVX function;
    std::size_t wave;
  };

  void fence(VkCommandBuffer commands, void (Barrier::*change_layout)(const Object&)) {
    for (const detail::Claim& claim : claims_) {
      if (!claim.resource->empty()) (barrier_.*change_layout)(object_of(link_of(*claim.resource)));
    }
    barrier_.record(commands);
  }

  void separate_waves(VkCommandBuffer commands) const {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    api_.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
                            &barrier, 0, nullptr, 0, nullptr);
  }

  void launch(VkCommandBuffer commands, const Step& step) const {
    const std::span<const std::byte> block = step.pass->block();
    const std::size_t size = block.size();
    const std::array<const void*, 5> extras{CU_LAUNCH_PARAM_BUFFER_POINTER, block.data(), CU_LAUNCH_PARAM_BUFFER_SIZE,
                                            &size, CU_LAUNCH_PARAM_END};
    const Launch& shape = step.pass->launch();
    const VkCuLaunchInfoNVX info{.sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
                                 .function = step.function,
                                 .gridDimX = shape.grid.x,
                                 .gridDimY = shape.grid.y,
                                 .gridDimZ = shape.grid.z,
                                 .blockDimX = shape.block.x,
                                 .blockDimY = shape.block.y,
                                 .blockDimZ = shape.block.z,
                                 .sharedMemBytes = static_cast<std::uint32_t>(shape.shared_bytes),
                                 .extraCount = 1,
                                 .pExtras = extras.data()};
    api_.CmdCuLaunchKernelNVX(commands, &info);
  }

  const Api& api_;
  Queue& queue_;
  detail::BoundGraph bound_;
  std::vector<detail::Claim> claims_;
  std::vector<Step> steps_;
  Barrier barrier_;
};

}  // namespace

std::unique_ptr<detail::Program> make_in_queue_program(const Api& api, Queue& queue, KernelCache& kernels,
                                                       const detail::Passes& passes,
                                                       std::span<const detail::Claim> claims) {
  return std::make_unique<InQueueProgram>(api, queue, kernels, passes, claims);
}

}  // namespace cugfx::vk
