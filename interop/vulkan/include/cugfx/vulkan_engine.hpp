#pragma once

// The level for engines that keep their own layouts, queues, frames in flight and semaphores.

#include <cugfx/vulkan.hpp>

namespace cugfx::vk {

struct TimelineState;

/// A timeline semaphore that both Vulkan and CUDA can wait for and signal. Copies share it.
class Timeline {
 public:
  [[nodiscard]] VkSemaphore native() const;
  /// Raises it to the value from the host, unless it is there already: for CUDA work whose submit has failed.
  void reach(std::uint64_t value) const;

 private:
  friend class EngineContext;
  friend class Handover;
  explicit Timeline(std::shared_ptr<TimelineState> state) : state_(std::move(state)) {}

  std::shared_ptr<TimelineState> state_;
};

struct TimelinePoint {
  Timeline timeline;
  std::uint64_t value = 0;
};

/// How the engine uses a resource on one side of a hand-over.
struct ResourceState {
  /// A buffer has none. Before, `UNDEFINED` gives up the contents.
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkAccessFlags access = any_access;
  std::uint32_t queue_family = 0;
};

struct Crossing {
  Handle resource;
  ResourceState before{};
  ResourceState after{};
};

/// The arguments of one `vkCmdPipelineBarrier`.
struct Barriers {
  VkPipelineStageFlags source_stages = 0;
  VkPipelineStageFlags destination_stages = 0;
  std::vector<VkBufferMemoryBarrier> buffers{};
  std::vector<VkImageMemoryBarrier> images{};
};

/// One place in a frame where resources go to CUDA and come back. Keep it from frame to frame.
///
/// Each time, the engine submits `release` and signals `start`; calls one of `run`, `map` and `cancel`; and submits
/// `acquire`, waiting for `end`. Once `end` is accepted it is signalled whatever happens, even after an exception.
class Handover {
 public:
  /// These follow a resize, and are valid until they are next called.
  const Barriers& release();
  const Barriers& acquire();

  RunInfo run(const Graph& graph, const TimelinePoint& start, const TimelinePoint& end);
  /// Maps every resource of the hand-over. `end` is signalled when the mapping ends.
  [[nodiscard]] Mapping map(const TimelinePoint& start, const TimelinePoint& end,
                            cudaStream_t stream = cudaStreamLegacy);
  /// For a frame that was released but is to have no CUDA work.
  void cancel(const TimelinePoint& start, const TimelinePoint& end);

 private:
  friend class EngineContext;
  class Turn;
  Handover(const std::shared_ptr<detail::RunnerState>& owner, std::vector<Crossing> crossings);

  std::weak_ptr<detail::RunnerState> owner_;
  std::vector<Crossing> crossings_;
  std::vector<MapEntry> entries_;
  Barriers release_;
  Barriers acquire_;
};

/// A context that submits nothing, and so has no staged route. Shared resources reach CUDA through a `Handover`.
///
/// As with any Vulkan object, keep a resource, graph or timeline until the commands that use it are done, and do not
/// resize before that. A new image is in the undefined layout, and a new shared resource has undefined contents.
class EngineContext : public Context {
 public:
  /// The queue must be null.
  explicit EngineContext(const ContextDesc& desc);

  [[nodiscard]] Timeline create_timeline();
  /// The engine's own, created as exportable. It must outlive the result.
  [[nodiscard]] Timeline import_timeline(VkSemaphore semaphore);

  [[nodiscard]] Handover hand_over(std::vector<Crossing> crossings);

  /// Records the graph's kernels, outside a render pass, between barriers against all commands. The shared resources
  /// must be in the general layout and belong to the command buffer's queue family, which by default is the
  /// description's. It needs `Executor::in_queue`, and throws with the reason if the graph does not qualify.
  void record(const Graph& graph, VkCommandBuffer commands, std::optional<std::uint32_t> queue_family = {});
};

}  // namespace cugfx::vk
