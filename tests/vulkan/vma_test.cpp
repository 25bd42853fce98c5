#include "support/interop_test.hpp"
#include "support/spies.hpp"
#include "support/vulkan_renderer.hpp"

#if __has_include(<vk_mem_alloc.h>)
#define VMA_IMPLEMENTATION
#define VMA_VULKAN_VERSION 1002000
#include <vk_mem_alloc.h>

#include <cugfx/vma.hpp>
#endif

namespace cugfx::test {
namespace {

using Vma = InteropTest;
CUGFX_ON_COMBINATIONS(Vma, [](const Combination& each) { return each.api == Api::vulkan; });

#if !__has_include(<vk_mem_alloc.h>)
TEST_P(Vma, IsInstalled) { GTEST_SKIP() << "needs the Vulkan Memory Allocator's header"; }
#else
TEST_P(Vma, ImagesAndBuffersOfAnExportablePoolAreShared) {
  auto& app = static_cast<VulkanRenderer&>(renderer());
  const vk::ContextDesc handles = app.device().context_desc();
  const bool in_queue = executor() == Executor::in_queue;
  const VmaAllocatorCreateInfo allocator_info{
      .flags = in_queue ? VkFlags{VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT} : 0U,
      .physicalDevice = handles.physical_device,
      .device = handles.device,
      .instance = handles.instance,
      .vulkanApiVersion = VK_API_VERSION_1_2};
  VmaAllocator allocator{};
  vk::check(vmaCreateAllocator(&allocator_info, &allocator), "create an allocator");
  std::vector<std::function<void()>> destroy;
  VkImageCreateInfo image_info = create_info({.extent = {333, 77}, .layers = 2, .levels = 2});
  image_info.pNext = vk::exportable_image();
  image_info.usage |= VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  const VkBufferCreateInfo buffer_info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, vk::exportable_buffer(), 0, 44,
                                       VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                           (in_queue ? VkFlags{VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT} : 0U)};
  {
    const vk::ExportablePool pool(allocator, image_info);
    std::vector<vk::Image> images;
    std::vector<vk::Buffer<unsigned>> buffers;
    Graph graph;
    spies().calls = {};
    for (unsigned i = 0; i < 4; ++i) {
      const VmaAllocationCreateInfo from_pool{
          .flags = i == 3 ? VkFlags{VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT} : 0U, .pool = pool.native()};
      VkImage image{};
      VkBuffer buffer{};
      std::array<VmaAllocation, 2> allocations{};
      vk::check(vmaCreateImage(allocator, &image_info, &from_pool, &image, &allocations.front(), nullptr),
                "create an image");
      vk::check(vmaCreateBuffer(allocator, &buffer_info, &from_pool, &buffer, &allocations.back(), nullptr),
                "create a buffer");
      destroy.emplace_back([=] {
        vmaDestroyImage(allocator, image, allocations[0]);
        vmaDestroyBuffer(allocator, buffer, allocations[1]);
      });
      testing::make_general(app.device(), image);
      images.push_back(app.context().import_image(
          {image, image_info, VK_IMAGE_LAYOUT_GENERAL, pool.place(allocations[0])}, sharing()));
      buffers.push_back(
          app.context().import_buffer<unsigned>({buffer, buffer_info, pool.place(allocations[1])}, sharing()));
      graph.fill(images.back(), {static_cast<float>(i) / 5, 1, 0, 1});
      graph.fill(buffers.back(), i + 1);
    }
    if (zero_copy()) {
      EXPECT_EQ(spies().calls.imports, 3) << "the pool's block, and two dedicated allocations";
    }
    run(graph);
    for (unsigned i = 0; i < 4; ++i) {
      EXPECT_TRUE(shows(images[i], uniform({static_cast<float>(i) / 5, 1, 0, 1})));
      EXPECT_THAT(read_words(app.device(), buffers[i].native(), 11), ::testing::Each(i + 1));
    }
    gfx().wait();
    for (const auto& one : destroy) one();
  }
  vmaDestroyAllocator(allocator);
}
#endif

}  // namespace
}  // namespace cugfx::test
