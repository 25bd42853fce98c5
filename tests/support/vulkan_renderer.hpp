#pragma once

#include <cugfx/testing/vulkan_resources.hpp>

#include "renderer.hpp"
#include "vulkan_own.hpp"

namespace cugfx::test {

class VulkanRenderer final : public Renderer {
 public:
  explicit VulkanRenderer(const testing::VulkanDeviceOptions& options = {});
  ~VulkanRenderer() override;

  void open_context(const RunnerOptions& options) override;
  void close_context() override { context_.reset(); }
  vk::Context& context() override { return *context_; }
  std::shared_ptr<Image> share_image(const ImageDesc& desc, const Sharing& sharing, Owner owner) override;
  std::shared_ptr<Image> share_image(const ImageDesc& desc, const Sharing& sharing) override {
    return share_image(desc, sharing, Owner::cugfx);
  }
  bool supports(const ImageDesc& desc) override;
  void free_own_images() override;
  std::shared_ptr<Image> share_again(const Image& image, const Sharing& sharing) override;
  Slice<unsigned> share_words(std::size_t count, const Sharing& sharing) override {
    return context_->create_buffer<unsigned>({.count = count}, sharing);
  }
  void fill_words(const Slice<unsigned>& buffer, std::size_t first, std::size_t count, unsigned value) override;
  std::vector<unsigned> read_words(const Slice<unsigned>& buffer) override;
  void draw(const Image& image, const Box& box, float4 color) override;
  void log_last_texel(const Image& image, std::size_t slot) override;
  std::vector<std::uint32_t> read_log() override;
  std::vector<std::byte> read_level(const Image& image, int level) override;
  void write_level(const Image& image, int level, std::span<const std::byte> texels) override;
  std::vector<std::string> finish() override;

  testing::VulkanDevice& device() { return *device_; }

 private:
  struct Drawing {
    vk::Owned<VkRenderPass> pass;
    vk::Owned<VkFramebuffer> framebuffer;
  };

  void shut_down();

  std::unique_ptr<testing::VulkanDevice> device_;
  std::unique_ptr<testing::HostBuffer> log_;
  std::vector<std::unique_ptr<OwnImage>> own_;
  std::unique_ptr<vk::Context> context_;
  std::array<Drawing, testing::VulkanDevice::frames_in_flight> drawings_;
};

}  // namespace cugfx::test
