#pragma once

// Hand-written Vulkan interop, for the baselines.

#include <cugfx/testing/vulkan_resources.hpp>

namespace cugfx::bench {

/// A timeline semaphore that CUDA has imported.
class RawTimeline {
 public:
  explicit RawTimeline(VkDevice device);

  void wait_on(cudaStream_t stream, std::uint64_t value) const;
  void signal_on(cudaStream_t stream, std::uint64_t value) const;
  void wait_on_host(std::uint64_t value) const;
  /// Signals the value when the commands are done. They first wait for `after` to reach it too.
  void submit(VkQueue queue, VkCommandBuffer commands, std::uint64_t value, const RawTimeline* after = nullptr) const;

  [[nodiscard]] const VkSemaphore& native() const { return semaphore_.get(); }

 private:
  VkDevice device_;
  vk::Owned<VkSemaphore> semaphore_;
  detail::CudaOwner<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore> imported_;
};

vk::Owned<VkCommandPool> make_command_pool(const testing::VulkanDevice& device);

using ImportedMemory = detail::CudaOwner<cudaExternalMemory_t, cudaDestroyExternalMemory>;

/// Makes a buffer, maps it in CUDA, and drops it.
void share_raw_buffer(const testing::VulkanDevice& device, std::size_t bytes);

/// An RGBA8 image in the general layout, with exportable memory of its own.
class RawImage {
 public:
  RawImage(testing::VulkanDevice& device, Extent extent);

  [[nodiscard]] VkImage native() const { return image_; }
  [[nodiscard]] const vk::ImageImport& described() const { return described_; }

 private:
  vk::Owned<VkDeviceMemory> memory_;
  vk::Owned<VkImage> image_;
  vk::ImageImport described_;
};

/// One with a CUDA surface on it.
class RawSharedImage : public RawImage {
 public:
  RawSharedImage(testing::VulkanDevice& device, Extent extent);

  [[nodiscard]] cudaSurfaceObject_t surface() const { return surface_->native(); }

 private:
  ImportedMemory imported_;
  detail::CudaOwner<cudaMipmappedArray_t, cudaFreeMipmappedArray> levels_;
  std::unique_ptr<Surface> surface_;
};

}  // namespace cugfx::bench
