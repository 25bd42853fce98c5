#include "raw_vulkan.hpp"

namespace cugfx::bench {

namespace {

constexpr auto memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

template <class Info>
int export_descriptor(VkDevice device, const char* function, const Info& info) {
  const auto get = reinterpret_cast<VkResult (*)(VkDevice, const Info*, int*)>(vkGetDeviceProcAddr(device, function));
  if (get == nullptr) throw std::runtime_error("the Vulkan device cannot share with CUDA");
  int descriptor = -1;
  vk::check(get(device, &info, &descriptor), function);
  return descriptor;
}

vk::Owned<VkDeviceMemory> allocate_exportable(const testing::VulkanDevice& device, const VkMemoryRequirements& needs,
                                              VkImage image, VkBuffer buffer) {
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr, image,
                                                buffer};
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &dedicated, memory_type};
  return device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &exported);
}

ImportedMemory import_into_cuda(VkDevice device, VkDeviceMemory memory, VkDeviceSize size) {
  cudaExternalMemoryHandleDesc desc{
      .type = cudaExternalMemoryHandleTypeOpaqueFd, .size = size, .flags = cudaExternalMemoryDedicated};
  desc.handle.fd =
      export_descriptor(device, "vkGetMemoryFdKHR",
                        VkMemoryGetFdInfoKHR{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory, memory_type});
  ImportedMemory imported;
  check(cudaImportExternalMemory(imported.put(), &desc), "import memory");
  return imported;
}

}  // namespace

RawTimeline::RawTimeline(VkDevice device) : device_(device) {
  constexpr auto handle_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       VK_SEMAPHORE_TYPE_TIMELINE};
  const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, &type, handle_type};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported};
  semaphore_ = {device, vkCreateSemaphore, vkDestroySemaphore, info, "create a semaphore"};

  cudaExternalSemaphoreHandleDesc desc{.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd};
  desc.handle.fd = export_descriptor(
      device, "vkGetSemaphoreFdKHR",
      VkSemaphoreGetFdInfoKHR{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore_, handle_type});
  check(cudaImportExternalSemaphore(imported_.put(), &desc), "import a semaphore");
}

void RawTimeline::wait_on(cudaStream_t stream, std::uint64_t value) const {
  cudaExternalSemaphore_t semaphore = imported_.get();
  const cudaExternalSemaphoreWaitParams params{.params = {.fence = {value}}};
  check(cudaWaitExternalSemaphoresAsync(&semaphore, &params, 1, stream), "wait");
}

void RawTimeline::signal_on(cudaStream_t stream, std::uint64_t value) const {
  cudaExternalSemaphore_t semaphore = imported_.get();
  const cudaExternalSemaphoreSignalParams params{.params = {.fence = {value}}};
  check(cudaSignalExternalSemaphoresAsync(&semaphore, &params, 1, stream), "signal");
}

void RawTimeline::wait_on_host(std::uint64_t value) const {
  constexpr std::uint64_t ten_seconds = 10'000'000'000;
  const VkSemaphoreWaitInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &native(), &value};
  if (vkWaitSemaphores(device_, &info, ten_seconds) != VK_SUCCESS) throw std::runtime_error("a frame never ended");
}

void RawTimeline::submit(VkQueue queue, VkCommandBuffer commands, std::uint64_t value, const RawTimeline* after) const {
  const std::uint32_t waits = after != nullptr ? 1 : 0;
  const VkSemaphore* awaited = after != nullptr ? &after->native() : nullptr;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, &value, 1, &value};
  const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, waits, awaited, &stage, 1, &commands, 1, &native()};
  vk::check(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE), "submit a frame");
}

vk::Owned<VkCommandPool> make_command_pool(const testing::VulkanDevice& device) {
  const VkCommandPoolCreateInfo info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                     device.context_desc().queue_family};
  return {device.native(), vkCreateCommandPool, vkDestroyCommandPool, info, "create a command pool"};
}

RawImage::RawImage(testing::VulkanDevice& device, Extent extent) {
  static constexpr VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                            nullptr, memory_type};
  VkImageCreateInfo info = testing::image_info(extent, VK_FORMAT_R8G8B8A8_UNORM);
  info.pNext = &external;
  info.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
  image_ = {device.native(), vkCreateImage, vkDestroyImage, info, "create an image"};

  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device.native(), image_, &needs);
  memory_ = allocate_exportable(device, needs, image_, VK_NULL_HANDLE);
  vk::check(vkBindImageMemory(device.native(), image_, memory_, 0), "bind an image");
  testing::make_general(device, image_);
  described_ = {image_, info, VK_IMAGE_LAYOUT_GENERAL, {memory_, needs.size, 0, true}};
}

void share_raw_buffer(const testing::VulkanDevice& device, std::size_t bytes) {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                                                  memory_type};
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, 0, bytes,
                                VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
  const vk::Owned<VkBuffer> buffer(device.native(), vkCreateBuffer, vkDestroyBuffer, info, "create a buffer");
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device.native(), buffer, &needs);
  const vk::Owned<VkDeviceMemory> memory = allocate_exportable(device, needs, VK_NULL_HANDLE, buffer);
  vk::check(vkBindBufferMemory(device.native(), buffer, memory, 0), "bind a buffer");
  const ImportedMemory imported = import_into_cuda(device.native(), memory, needs.size);
  const cudaExternalMemoryBufferDesc whole{.size = bytes};
  detail::CudaOwner<void*, cudaFree> mapped;
  check(cudaExternalMemoryGetMappedBuffer(mapped.put(), imported.get(), &whole), "map a buffer");
}

RawSharedImage::RawSharedImage(testing::VulkanDevice& device, Extent extent)
    : RawImage(device, extent),
      imported_(import_into_cuda(device.native(), described().memory.memory, described().memory.size)) {
  const cudaExternalMemoryMipmappedArrayDesc layout{
      0, cuda_channels(Format::rgba8_unorm), {extent.width, extent.height, 0}, cudaArraySurfaceLoadStore, 1};
  check(cudaExternalMemoryGetMappedMipmappedArray(levels_.put(), imported_.get(), &layout), "map an image");
  cudaArray_t array = nullptr;
  check(cudaGetMipmappedArrayLevel(&array, levels_.get(), 0), "get a level");
  surface_ = std::make_unique<Surface>(Array::borrow(array));
}

}  // namespace cugfx::bench
