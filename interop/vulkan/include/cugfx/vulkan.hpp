#pragma once

#include <vulkan/vulkan_core.h>

#include <chrono>

#include <cugfx/context.hpp>
#include <cugfx/detail/with_native.hpp>
#include <cugfx/vulkan_support.hpp>

namespace cugfx::vk {

/// What to enable when creating the device: the part of cugfx's wishes that it supports.
struct Requirements {
  std::vector<const char*> extensions;
  bool buffer_device_address = false;

  /// Sets `timelineSemaphore` and, for `in_queue`, `bufferDeviceAddress`.
  void enable(VkPhysicalDeviceVulkan12Features& features) const;
};

/// Throws if the device lacks Vulkan 1.2. With no `get_instance_proc_addr`, the system's loader is used.
Requirements requirements(VkInstance instance, VkPhysicalDevice physical_device,
                          PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr);

struct ContextDesc {
  /// Made with an `apiVersion` of 1.2 or later.
  VkInstance instance{};
  VkPhysicalDevice physical_device{};
  /// Made with `requirements`. It must outlive the context.
  VkDevice device{};
  /// A graphics or compute queue. cugfx submits small command buffers of its own to it. `EngineContext` takes none.
  VkQueue queue{};
  std::uint32_t queue_family = 0;
  Executor executor = Executor::cuda_graph;
  PFN_vkGetInstanceProcAddr get_instance_proc_addr{};
  /// Called around each submit, for a queue that other threads use. Give both or neither.
  std::function<void()> lock_queue{};
  std::function<void()> unlock_queue{};
  /// The longest that cugfx waits for the queue, or for an engine to start a hand-over, before it reports a hang.
  std::chrono::milliseconds timeout = std::chrono::minutes(1);
  /// These three are as in `RunnerOptions`.
  std::optional<Device> cuda_device{};
  std::optional<cudaStream_t> stream{};
  LogCallback log = log_to_stderr;
};

struct ImageUse {
  /// By default that of an attachment, if the format has it. Sampling and transfers are always added.
  std::optional<VkImageUsageFlags> usage{};
  /// The layout that the image is made in, and must be in at each `run` and `map`, which leave it so.
  VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
};

/// Where the application bound an image or buffer, in memory that it allocated as exportable.
struct MemoryPlace {
  VkDeviceMemory memory{};
  /// Of the whole allocation.
  VkDeviceSize size = 0;
  VkDeviceSize offset = 0;
  /// It was allocated with `VkMemoryDedicatedAllocateInfo`.
  bool dedicated = false;
};

/// An image of the application's, which must outlive the shared one and the work queued on it.
struct ImageImport {
  /// Null if `external` is given.
  VkImage image{};
  /// As it was created, with its chain.
  VkImageCreateInfo info{};
  /// As in `ImageUse`. The image is in it already.
  VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  /// With neither of these, it is staged.
  MemoryPlace memory{};
  /// From another device or process, which has released it in `layout`. cugfx makes the `VkImage`.
  std::optional<ExternalMemory> external{};
  std::string name = "imported image";
};

/// The same for a buffer.
struct BufferImport {
  VkBuffer buffer{};
  VkBufferCreateInfo info{};
  MemoryPlace memory{};
  std::optional<ExternalMemory> external{};
  std::string name = "imported buffer";
};

/// The handles of a shared resource change with `generation()`, and are null while it is empty. Work that is already
/// submitted may go on using old ones.
NativeImage native_image(const cugfx::Image& shared);
VkBuffer native_buffer(const Handle& shared);

class Context;

/// A `cugfx::Image` whose `native()` gives its `native_image`.
using Image = detail::WithNative<cugfx::Image, Context, native_image>;
/// A `cugfx::Buffer` whose `native()` gives its `native_buffer`.
template <class T>
using Buffer = detail::WithNative<cugfx::Buffer<T>, Context, native_buffer>;

struct BufferDesc {
  std::size_t count = 0;
  /// Transfers are always added.
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                             VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  std::string name = "buffer";
};

/// Borrows the application's device and queue. The application touches no semaphore and adds no barrier.
class Context : public cugfx::Context {
 public:
  explicit Context(const ContextDesc& desc);

  [[nodiscard]] Image create_image(const ImageDesc& desc, const Sharing& sharing = {}, const ImageUse& use = {});

  template <class T>
  [[nodiscard]] Buffer<T> create_buffer(const BufferDesc& desc, const Sharing& sharing = {}) {
    Buffer<T> buffer(make_empty_buffer(desc, sizeof(T), sharing));
    buffer.resize(desc.count);
    return buffer;
  }

  [[nodiscard]] Image import_image(const ImageImport& theirs, const Sharing& sharing = {});

  /// It has as many elements as fit.
  template <class T>
  [[nodiscard]] Buffer<T> import_buffer(const BufferImport& theirs, const Sharing& sharing = {}) {
    return Buffer<T>(import_elements(theirs, sizeof(T), sharing));
  }

 protected:
  explicit Context(std::shared_ptr<detail::ContextState> context) : cugfx::Context(std::move(context)) {}

 private:
  std::shared_ptr<detail::Resource> import_elements(const BufferImport& theirs, std::size_t element_size,
                                                    const Sharing& sharing);
  std::shared_ptr<detail::Resource> make_empty_buffer(const BufferDesc& desc, std::size_t element_size,
                                                      const Sharing& sharing);
};

}  // namespace cugfx::vk
