#include "vulkan_renderer.hpp"

#include "spies.hpp"

namespace cugfx::test {

VulkanRenderer::VulkanRenderer(const testing::VulkanDeviceOptions& options)
    : device_(std::make_unique<testing::VulkanDevice>(options)),
      log_(std::make_unique<testing::HostBuffer>(*device_, log_capacity * sizeof(std::uint32_t))) {}

VulkanRenderer::~VulkanRenderer() { shut_down(); }

void VulkanRenderer::open_context(const RunnerOptions& options) {
  vk::ContextDesc desc = device_->context_desc(options.executor);
  desc.log = options.log;
  desc.get_instance_proc_addr = spying_vulkan_loader;
  context_ = std::make_unique<vk::Context>(desc);
}

std::shared_ptr<Image> VulkanRenderer::share_image(const ImageDesc& desc, const Sharing& sharing, Owner owner) {
  if (owner == Owner::cugfx) return std::make_shared<vk::Image>(context_->create_image(desc, sharing));
  VkImageCreateInfo info = create_info(desc);
  for (const VkFlags usage :
       {VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}) {
    info.usage |= usage;
    if (!device_supports(*device_, info)) info.usage &= ~usage;
  }
  const FormatInfo texels = format_info(desc.format);
  const bool staged = sharing.route == Route::staged || sharing.through_host;
  if (!staged && !texels.has_depth() && !texels.compressed() && (info.usage & VK_IMAGE_USAGE_STORAGE_BIT) == 0) {
    info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  }
  own_.push_back(std::make_unique<OwnImage>(*device_, info, staged ? Placing::ordinary : Placing::at_offset,
                                            vk::native_aspects(desc.format)));
  return std::make_shared<vk::Image>(context_->import_image(own_.back()->to_import(), sharing));
}

bool VulkanRenderer::supports(const ImageDesc& desc) { return device_supports(*device_, create_info(desc)); }

void VulkanRenderer::free_own_images() {
  context_->wait();
  own_.clear();
}

std::shared_ptr<Image> VulkanRenderer::share_again(const Image& image, const Sharing& sharing) {
  const auto own =
      std::ranges::find(own_, vk::native_image(image).image, [](const auto& each) { return each->to_import().image; });
  return std::make_shared<vk::Image>(context_->import_image((*own)->to_import(), sharing));
}

void VulkanRenderer::fill_words(const Slice<unsigned>& buffer, std::size_t first, std::size_t count, unsigned value) {
  device_->submit([&](VkCommandBuffer commands) {
    testing::record_barrier(commands);
    vkCmdFillBuffer(commands, vk::native_buffer(buffer), first * sizeof value, count * sizeof value, value);
  });
}

std::vector<unsigned> VulkanRenderer::read_words(const Slice<unsigned>& buffer) {
  return test::read_words(*device_, vk::native_buffer(buffer), buffer.size());
}

void VulkanRenderer::draw(const Image& image, const Box& box, float4 color) {
  const vk::NativeImage native = vk::native_image(image);
  Drawing& drawing = drawings_.at(device_->wait_for_slot());
  drawing.pass = make_render_pass(*device_, native.format, VK_ATTACHMENT_LOAD_OP_LOAD, native.layout, native.layout);
  drawing.framebuffer = make_framebuffer(*device_, drawing.pass, native.view, image.extent());
  device_->submit([&](VkCommandBuffer commands) {
    const VkClearAttachment fill{VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{color.x, color.y, color.z, color.w}}}};
    const VkExtent3D size = vk::native_extent(box.extent);
    const VkClearRect rect{
        {{static_cast<std::int32_t>(box.offset.x), static_cast<std::int32_t>(box.offset.y)}, {size.width, size.height}},
        0,
        1};
    testing::begin_render_pass(commands, drawing.pass, drawing.framebuffer, image.extent());
    vkCmdClearAttachments(commands, 1, &fill, 1, &rect);
    vkCmdEndRenderPass(commands);
  });
}

void VulkanRenderer::log_last_texel(const Image& image, std::size_t slot) {
  const Box last{{image.extent().width - 1, image.extent().height - 1}, {1, 1}};
  device_->submit([&](VkCommandBuffer commands) {
    record_read(commands, vk::native_image(image), last, *log_, slot * sizeof(std::uint32_t));
  });
}

std::vector<std::uint32_t> VulkanRenderer::read_log() {
  device_->wait_idle();
  std::vector<std::uint32_t> log(log_capacity);
  std::memcpy(log.data(), log_->bytes().data(), log_->bytes().size());
  return log;
}

std::vector<std::byte> VulkanRenderer::read_level(const Image& image, int level) {
  return read_back(*device_, image.level(level)).bytes;
}

void VulkanRenderer::write_level(const Image& image, int level, std::span<const std::byte> texels) {
  upload(*device_, image.level(level), texels);
}

void VulkanRenderer::shut_down() {
  close_context();
  if (device_) vkDeviceWaitIdle(device_->native());
  drawings_ = {};
  own_.clear();
  log_.reset();
  device_.reset();
}

std::vector<std::string> VulkanRenderer::finish() {
  const auto messages = device_->messages();
  shut_down();
  return *messages;
}

}  // namespace cugfx::test
