#include <cstring>

#include "frame_work.hpp"
#include "raw_vulkan.hpp"

#ifdef CUGFX_HAS_PLUGIN
#include "plugin_stamper.hpp"
#endif

namespace cugfx::bench {

namespace {

class VulkanContest : public StampContest {
 public:
  VulkanContest(Executor executor, const MakeWork& work, std::size_t frames_in_flight, std::size_t slots)
      : frames_in_flight_(frames_in_flight),
        context_(device_.context_desc(executor)),
        ring_(slots,
              [this] {
                return context_.create_image({{stamp_width, stamp_height}}, {},
                                             {VK_IMAGE_USAGE_SAMPLED_BIT, VK_IMAGE_LAYOUT_GENERAL});
              }),
        work_(work(context_, slots == 1 ? static_cast<const Image&>(ring_[0]) : ring_.next())),
        pool_(make_command_pool(device_)),
        raw_commands_(record_graphics(raw_image_.native())) {
    if (executor == Executor::in_queue && context_.executor() != executor)
      throw std::runtime_error("this device cannot run kernels in its queue");
    for (std::size_t slot = 0; slot < slots; ++slot)
      cugfx_commands_.push_back(record_graphics(ring_[slot].native().image));
  }

  Trial baseline() override {
    if (work_.other_use) return time_use(work_.other_use);
    return time_frames([this](std::size_t frame, std::uint32_t stamp) {
      keep_pace();
      shown_.wait_on(stream_, submitted_);
      work_.by_hand(raw_image_.surface(), stamp, stream_);
      stamped_.signal_on(stream_, submitted_ + 1);
      submit(raw_commands_[frame], true);
    });
  }

  Trial with_cugfx() override { return time_use(work_.with_cugfx); }

 protected:
  [[nodiscard]] const testing::VulkanDevice& device() const { return device_; }

  std::vector<VkCommandBuffer> record_graphics(VkImage source) {
    std::vector<VkCommandBuffer> frames(stamp_frames);
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, stamp_frames};
    vk::check(vkAllocateCommandBuffers(device_.native(), &info, frames.data()), "allocate command buffers");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const std::array<VkImageBlit, 2> blits{
        {{vk::color_layer,
          {{stamp_width - corner_side, stamp_height - corner_side, 0}, {stamp_width, stamp_height, 1}},
          vk::color_layer,
          {{0, 0, 0}, {corner_side, corner_side, 1}}},
         {vk::color_layer,
          {{0, 0, 0}, {patch_side * survey_spacing.x, patch_side * survey_spacing.y, 1}},
          vk::color_layer,
          {{patch_left, corner_side, 0}, {corner_side, corner_side + patch_side, 1}}}}};
    const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_TRANSFER_READ_BIT};
    VkImage corner = corner_.native().image;
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
      VkCommandBuffer commands = frames[frame];
      const VkBufferImageCopy patch{.bufferOffset = frame * patch_texels * sizeof(std::uint32_t),
                                    .imageSubresource = vk::color_layer,
                                    .imageOffset = {patch_left, patch_top(frame), 0},
                                    .imageExtent = {patch_side, patch_side, 1}};
      vk::check(vkBeginCommandBuffer(commands, &begin), "begin a command buffer");
      vkCmdBlitImage(commands, source, VK_IMAGE_LAYOUT_GENERAL, corner, VK_IMAGE_LAYOUT_GENERAL,
                     is_survey(frame) ? 2 : 1, blits.data(), VK_FILTER_NEAREST);
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &written, 0,
                           nullptr, 0, nullptr);
      vkCmdCopyImageToBuffer(commands, corner, VK_IMAGE_LAYOUT_GENERAL, log_.native(), 1, &patch);
      vk::check(vkEndCommandBuffer(commands), "end a command buffer");
    }
    return frames;
  }

  void keep_pace() const {
    if (submitted_ >= frames_in_flight_) shown_.wait_on_host(submitted_ + 1 - frames_in_flight_);
  }

  void submit(VkCommandBuffer commands, bool wait_for_stamp) {
    shown_.submit(device_.queue(), commands, ++submitted_, wait_for_stamp ? &stamped_ : nullptr);
  }

 private:
  Trial time_use(const std::function<void(std::uint32_t)>& use) {
    return time_frames([&](std::size_t frame, std::uint32_t stamp) {
      keep_pace();
      use(stamp);
      ring_.advance();
      submit(cugfx_commands_[ring_.index()][frame], false);
    });
  }

  void finish_frames() override { shown_.wait_on_host(submitted_); }

  std::vector<std::uint32_t> read_log() override {
    device_.submit([](VkCommandBuffer commands) { testing::record_barrier(commands); });
    device_.wait_idle();
    stream_.synchronize();
    std::vector<std::uint32_t> log(stamp_frames * patch_texels);
    std::memcpy(log.data(), log_.bytes().data(), log_.bytes().size());
    return log;
  }

  std::size_t frames_in_flight_;
  testing::VulkanDevice device_{{.validation = false}};
  testing::PlainImage corner_{device_, {corner_side, corner_side + patch_side}, VK_FORMAT_R8G8B8A8_UNORM};
  testing::HostBuffer log_{device_, stamp_frames * patch_texels * sizeof(std::uint32_t)};
  vk::Context context_;
  /// With one slot, this is a plain image.
  Ring<vk::Image> ring_;
  FrameWork work_;
  RawSharedImage raw_image_{device_, {stamp_width, stamp_height}};
  RawTimeline stamped_{device_.native()};
  RawTimeline shown_{device_.native()};
  Stream stream_{cudaStreamNonBlocking};
  vk::Owned<VkCommandPool> pool_;
  std::vector<VkCommandBuffer> raw_commands_;
  std::vector<std::vector<VkCommandBuffer>> cugfx_commands_;
  std::uint64_t submitted_ = 0;
};

#ifdef CUGFX_HAS_PLUGIN
/// Its baseline is the C++ API.
class PluginContest final : public VulkanContest {
 public:
  PluginContest(Executor executor, const MakeWork& work)
      : VulkanContest(executor, work, most_frames_in_flight, 1),
        plugin_(device().context_desc(executor)),
        commands_(record_graphics(plugin_.image())) {}

  Trial baseline() override { return VulkanContest::with_cugfx(); }

  Trial with_cugfx() override {
    return time_frames([this](std::size_t frame, std::uint32_t stamp) {
      keep_pace();
      plugin_.stamp(stamp);
      submit(commands_[frame], false);
    });
  }

 private:
  PluginStamper plugin_;
  std::vector<VkCommandBuffer> commands_;
};
#endif

}  // namespace

Row vulkan_row(std::string name, Executor executor, const MakeWork& work, std::size_t frames_in_flight,
               std::size_t slots) {
  return row<VulkanContest>(std::move(name), executor, work, frames_in_flight, slots);
}

std::vector<Row> vulkan_rows() {
  const auto through = [](Interface interface) {
    return [interface](Context& context, const Image& image) {
      return stamping(std::make_shared<Stamper>(context, std::vector{&image}, interface, Route::external));
    };
  };
  return {vulkan_row("vk.default", Executor::automatic, through(Interface::run)),
          vulkan_row("vk.in_queue", Executor::in_queue, through(Interface::run)),
          vulkan_row("vk.in_queue.latency", Executor::in_queue, through(Interface::run), 1),
          vulkan_row("vk.stream", Executor::cuda_graph, through(Interface::run)),
          vulkan_row("vk.map", Executor::cuda_graph, through(Interface::map)),
#ifdef CUGFX_HAS_PLUGIN
          row<PluginContest>("plugin.frame", Executor::in_queue, MakeWork(through(Interface::run))),
          row<PluginContest>("plugin.frame.stream", Executor::cuda_graph, MakeWork(through(Interface::run))),
#endif
          vulkan_row("vk.ring3", Executor::cuda_graph, through(Interface::run), most_frames_in_flight, 3)};
}

}  // namespace cugfx::bench
