// The `in_queue` executor, which records a graph's kernels into a Vulkan command buffer afresh for each run.

#include "in_queue/executable.hpp"

#include <cuda.h>

#include <algorithm>

#include <cugfx/internal/graph_data.hpp>

#include "in_queue/rules.hpp"
#include "in_queue/timestamps.hpp"

namespace cugfx::vk {

using detail::BoundPass;
using detail::Result;
using detail::Space;

namespace {

/// Gives each step the earliest wave that comes after those of all its predecessors.
std::vector<std::size_t> waves_of(std::span<const detail::OrderNode> nodes) {
  std::vector<std::size_t> waves;
  // This holds, for each node, the first wave in which its successors may run.
  std::vector<std::size_t> free_from;
  for (const auto& [step, predecessors] : nodes) {
    std::size_t wave = 0;
    for (const std::uint32_t earlier : predecessors) wave = std::max(wave, free_from[earlier]);
    if (step) waves.push_back(wave++);
    free_from.push_back(wave);
  }
  return waves;
}

class InQueueExecutable final : public detail::Executable {
 public:
  InQueueExecutable(const QueueTools& tools, const detail::Passes& passes)
      : api_(tools.api), target_(tools.target), bound_(passes, Space::vulkan) {
    unchecked_.reserve(passes.size());
  }

  Result<void> build(const QueueTools& tools, bool timed) {
    std::vector<detail::Footprint> footprints;
    for (const BoundPass& pass : bound_.passes()) {
      if (Result<void> portable = is_portable(pass.data(), tools.architecture); !portable) return portable;
      for (const detail::Use& use : pass.data().uses) {
        if (Result<void> reachable = is_reachable(*use.target.resource()); !reachable) return reachable;
      }
      footprints.push_back(footprint_of(pass.data(), tools.architecture));
    }
    const std::vector<std::size_t> waves = waves_of(order(footprints));
    for (std::size_t index = 0; index < waves.size(); ++index) {
      const BoundPass& pass = bound_.passes()[index];
      const LaunchLimits& limits = limits_.try_emplace(pass.data().kernel, pass.data()).first->second;
      const auto function =
          limits.allow(pass, tools.architecture).and_then([&] { return tools.kernels.function(pass.data()); });
      if (!function) return std::unexpected(function.error());
      steps_.push_back({&pass, *function, timed ? index : waves[index]});
    }
    std::ranges::sort(steps_, {}, &Step::wave);
    // Only binding the arguments shows a use of a resource that Vulkan does not allow.
    return detail::unless_refused({ErrorCode::unsupported_pass, ErrorCode::vulkan}, [&] {
      bound_.refresh();
      if (timed) timestamps_ = std::make_unique<Timestamps>(api_, tools.retire_queue, steps_.size());
    });
  }

  Result<void> still_fits(std::span<const detail::Claim> claims) override {
    for (const detail::Claim& claim : claims) {
      if (Result<void> reachable = is_reachable(*claim.resource); !reachable) return reachable;
    }
    Result<void> fits = detail::unless_refused({ErrorCode::unsupported_pass}, [this] {
      bound_.refresh([this](std::size_t index) { unchecked_.push_back(&bound_.passes()[index]); });
    });
    while (fits && !unchecked_.empty()) {
      const BoundPass& pass = *unchecked_.back();
      fits = limits_.at(pass.data().kernel).allow(pass.launch(), pass.data().name);
      if (fits) unchecked_.pop_back();
    }
    return fits;
  }

  void run(cudaStream_t /*stream*/, std::span<const detail::Claim> claims) override {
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
  /// These passes have been bound again, and their new launches have not been allowed yet.
  std::vector<const BoundPass*> unchecked_;
  std::unique_ptr<Timestamps> timestamps_;
};

}  // namespace

detail::Result<std::unique_ptr<detail::Executable>> make_in_queue_executable(const QueueTools& tools,
                                                                             const detail::Passes& passes, bool timed) {
  auto executable = std::make_unique<InQueueExecutable>(tools, passes);
  return executable->build(tools, timed).transform([&] { return std::move(executable); });
}

}  // namespace cugfx::vk
