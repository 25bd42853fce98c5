#pragma once

#include <array>

#include <cugfx/testing/messages.hpp>
#include <cugfx/vulkan.hpp>
#include <cugfx/vulkan_support.hpp>

namespace cugfx::testing {

struct VulkanDeviceOptions {
  /// Collects the errors and warnings of the Khronos validation layer, which must be installed.
  bool validation = true;
  /// Whether to enable what `vk::requirements` lists.
  bool interop_extensions = true;
  /// One queue of another family too, which can compute, if the device has such a family.
  bool second_family = false;
  std::vector<const char*> instance_extensions{};
  /// A device that lacks one of these is passed over.
  std::vector<const char*> device_extensions{};
  /// Changes the features to enable. It may add to their chain.
  std::function<void(VkPhysicalDeviceFeatures2&, VkPhysicalDeviceVulkan12Features&)> enable_features{};
  /// This one of the instance's devices, or an `out_of_range` error.
  std::optional<std::size_t> index{};
  /// For a window: the device is then one that can present to the surface.
  std::function<VkSurfaceKHR(VkInstance)> make_surface{};
};

/// Binary semaphores for one submit, as presenting needs.
struct SubmitSemaphores {
  VkSemaphore wait{};
  VkSemaphore signal{};
};

/// A Vulkan device with one graphics queue: on the current CUDA device's GPU if it can, else on the best other.
/// The loader is opened at run time.
class VulkanDevice : public MessageSource {
 public:
  static constexpr std::size_t frames_in_flight = 3;

  explicit VulkanDevice(const VulkanDeviceOptions& options = {});
  /// Borrows the application's own.
  explicit VulkanDevice(const vk::ContextDesc& own);
  ~VulkanDevice();
  VulkanDevice(const VulkanDevice&) = delete;
  VulkanDevice& operator=(const VulkanDevice&) = delete;

  /// All the native handles, ready for `vk::Context`.
  [[nodiscard]] vk::ContextDesc context_desc(Executor executor = Executor::cuda_graph) const;
  [[nodiscard]] VkDevice native() const { return device_.get(); }
  [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
  [[nodiscard]] VkQueue queue() const { return queue_; }
  [[nodiscard]] std::optional<std::uint32_t> second_family() const { return second_family_; }
  [[nodiscard]] VkSurfaceKHR surface() const { return surface_.get(); }

  /// Waits until fewer than `frames_in_flight` submits are pending. Returns the slot that the next one takes.
  std::size_t wait_for_slot();
  /// Records and submits one command buffer, and does not wait for it.
  void submit(const std::function<void(VkCommandBuffer)>& record, const SubmitSemaphores& semaphores = {});
  void wait_idle() const;

  [[nodiscard]] vk::Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                                   const void* next = nullptr) const;

 private:
  template <class Native>
  using Unique = std::unique_ptr<std::remove_pointer_t<Native>, std::function<void(Native)>>;

  struct Slot {
    vk::Owned<VkCommandPool> pool;
    VkCommandBuffer commands{};
    vk::Owned<VkFence> done;
    bool submitted = false;
  };

  void make_instance(const VulkanDeviceOptions& options);
  void choose_device(const VulkanDeviceOptions& options);
  void make_device(const VulkanDeviceOptions& options);
  void make_slots();
  VkResult with_queue(const std::function<VkResult()>& use) const;

  Unique<VkInstance> instance_;
  Unique<VkDebugUtilsMessengerEXT> messenger_;
  Unique<VkSurfaceKHR> surface_;
  VkPhysicalDevice physical_{};
  std::uint32_t family_ = 0;
  std::optional<std::uint32_t> second_family_;
  Unique<VkDevice> device_;
  VkQueue queue_{};
  std::function<void()> lock_queue_;
  std::function<void()> unlock_queue_;
  bool borrowed_ = false;
  std::array<Slot, frames_in_flight> slots_;
  std::size_t next_slot_ = 0;
};

}  // namespace cugfx::testing
