#include "routes/clear.hpp"

#include "commands/barrier.hpp"
#include "routes/stage.hpp"

namespace cugfx::vk {

using detail::Piece;
using detail::Toward;

namespace {

/// Submits the first commands on a new object. An image is in the general layout while `record` runs, and in its
/// resting layout afterwards.
void submit_first_use(const Api& api, Queue& queue, VkCommandBuffer commands, const Object& object,
                      const std::function<void()>& record) {
  Barrier barrier(api);
  barrier.discard(object);
  barrier.record(commands);
  record();
  barrier.leave(object);
  barrier.record(commands);
  queue.submit();
}

}  // namespace

void clear(const Api& api, Queue& queue, detail::RetireQueue& retire_queue, const Object& object,
           const detail::Description& description) {
  const FormatInfo info = description.format ? format_info(*description.format) : FormatInfo{};
  // Vulkan cannot clear a compressed image, so one is copied from a buffer of zeros instead.
  std::shared_ptr<Object> zeros;
  if (info.compressed()) {
    const std::size_t bytes = detail::packed_bytes(description.shape()).count();
    zeros = std::make_shared<Object>(api, detail::describe_bytes(description.name, bytes), Recipe{});
    retire_queue.retire(zeros);
  }
  VkCommandBuffer commands = queue.begin();
  if (VkBuffer filled = zeros ? zeros->buffer() : object.buffer())
    api.CmdFillBuffer(commands, filled, 0, VK_WHOLE_SIZE, 0);
  submit_first_use(api, queue, commands, object, [&] {
    const NativeImage& image = object.image();
    const VkImageSubresourceRange all = whole_range(image.aspects);
    const VkClearValue zero{};
    if (zeros) {
      for (Piece level : cut_into_pieces(description)) {
        level.offset = 0;
        record_copy(api, commands, object, false, level, zeros->buffer(), Toward::image);
      }
    } else if (info.has_depth()) {
      api.CmdClearDepthStencilImage(commands, image.image, VK_IMAGE_LAYOUT_GENERAL, &zero.depthStencil, 1, &all);
    } else if (description.format) {
      api.CmdClearColorImage(commands, image.image, VK_IMAGE_LAYOUT_GENERAL, &zero.color, 1, &all);
    }
  });
}

void give_layout(const Api& api, Queue& queue, const Object& object) {
  submit_first_use(api, queue, queue.begin(), object, [] {});
}

}  // namespace cugfx::vk
