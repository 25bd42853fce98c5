// The in_queue executor.

#include "in_queue/executable.hpp"

#include <cuda.h>

#include <algorithm>

#include <cugfx/internal/graph_data.hpp>

#include "in_queue/rules.hpp"
#include "in_queue/timestamps.hpp"

namespace cugfx::vk {

using detail::BoundPass;
using detail::Space;

namespace {

class InQueueExecutable final : public detail::Executable {
 public:
  InQueueExecutable(const QueueTools& tools, const detail::Passes& passes, bool timed)
      : api_(tools.api), target_(tools.target), bound_(passes, Space::vulkan) {
    std::vector<detail::Footprint> footprints;
    for (const auto& pass : passes) {
      require_portable(*pass, tools.architecture);
      for (const detail::Use& use : pass->uses) require_reachable(*use.target.resource());
      footprints.push_back(footprint_of(*pass, tools.architecture));
    }
    const std::vector<detail::Predecessors> predecessors = order(footprints);
    for (std::size_t index = 0; index < passes.size(); ++index) {
      const BoundPass& pass = bound_.passes()[index];
      limits_.try_emplace(pass.data().kernel, pass.data(), tools.architecture).first->second.require(pass);
      std::size_t wave = timed ? index : 0;
      for (const std::uint32_t earlier : predecessors[index]) wave = std::max(wave, steps_[earlier].wave + 1);
      steps_.push_back({&pass, tools.kernels.function(pass.data()), wave});
    }
    std::ranges::sort(steps_, {}, &Step::wave);
    // Only binding shows a use of a resource that Vulkan does not allow.
    bound_.refresh();
    if (timed) timestamps_ = std::make_unique<Timestamps>(api_, tools.context, passes.size());
  }

  void run(cudaStream_t /*stream*/, std::span<const detail::Claim> claims) override {
    refresh(claims);
    VkCommandBuffer commands = target_.begin(claims);
    if (timestamps_) timestamps_->start(commands);
    std::optional<std::size_t> wave;
    for (const Step& step : steps_) {
      if (!step.pass->idle()) {
        if (wave && *wave != step.wave) separate_waves(commands);
        wave = step.wave;
        launch(commands, step);
      }
      if (timestamps_) timestamps_->mark_end(commands, step.wave);
    }
    target_.end(commands, claims);
  }

  [[nodiscard]] detail::PassDurations durations() const override { return timestamps_->durations(); }

 private:
  /// The passes of one wave are independent, and need no barrier between them.
  struct Step {
    const BoundPass* pass;
    VkCuFunctionNVX function;
    std::size_t wave;
  };

  /// Parameters may have taken the graph beyond what the queue can run.
  void refresh(std::span<const detail::Claim> claims) {
    try {
      for (const detail::Claim& claim : claims) require_reachable(*claim.resource);
      bound_.refresh([this](std::size_t index) {
        const BoundPass& pass = bound_.passes()[index];
        limits_.at(pass.data().kernel).require(pass.launch(), pass.data().name);
      });
    } catch (const Error& error) {
      if (error.code() == ErrorCode::unsupported_pass) throw detail::Outgrown(error.what());
      throw;
    }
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
  CommandTarget& target_;
  detail::BoundGraph bound_;
  std::map<const void*, LaunchLimits> limits_;
  std::vector<Step> steps_;
  std::unique_ptr<Timestamps> timestamps_;
};

}  // namespace

std::unique_ptr<detail::Executable> make_in_queue_executable(const QueueTools& tools, const detail::Passes& passes,
                                                             bool timed) {
  return std::make_unique<InQueueExecutable>(tools, passes, timed);
}

}  // namespace cugfx::vk
