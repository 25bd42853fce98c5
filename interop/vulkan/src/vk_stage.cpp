#include "vk_stage.hpp"

#include "barrier.hpp"

namespace cugfx::vk {

namespace {

class VkStage final : public detail::Stage {
 public:
  VkStage(const Api& api, Queue& queue, const Object& object, const detail::Description& description)
      : api_(api),
        queue_(queue),
        object_(object),
        staging_(api, description.size_bytes(), description.name),
        bytes_{.size = description.size_bytes()},
        texels_{.imageSubresource = color_layer, .imageExtent = native_extent(description.extent)},
        barrier_(api) {}

  const std::byte* read() override {
    queue_.wait(submit_copy(true));
    return staging_.mapped();
  }

  std::byte* begin_write() override {
    queue_.wait(last_write_);
    return staging_.mapped();
  }

  void end_write() override { last_write_ = submit_copy(false); }

 private:
  std::uint64_t submit_copy(bool to_host) {
    VkCommandBuffer commands = queue_.begin();
    barrier_.enter(object_);
    barrier_.record(commands);
    VkImage image = object_.image().image;
    if (image == VK_NULL_HANDLE) {
      api_.CmdCopyBuffer(commands, (to_host ? object_ : staging_).buffer(), (to_host ? staging_ : object_).buffer(), 1,
                         &bytes_);
    } else if (to_host) {
      api_.CmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, staging_.buffer(), 1, &texels_);
    } else {
      api_.CmdCopyBufferToImage(commands, staging_.buffer(), image, VK_IMAGE_LAYOUT_GENERAL, 1, &texels_);
    }
    barrier_.leave(object_);
    barrier_.record(commands, to_host);
    return queue_.submit();
  }

  const Api& api_;
  Queue& queue_;
  const Object& object_;
  Object staging_;
  VkBufferCopy bytes_;
  VkBufferImageCopy texels_;
  Barrier barrier_;
  std::uint64_t last_write_ = 0;
};

}  // namespace

std::unique_ptr<detail::Stage> make_stage(const Api& api, Queue& queue, const Object& object,
                                          const detail::Description& description) {
  return std::make_unique<VkStage>(api, queue, object, description);
}

}  // namespace cugfx::vk
