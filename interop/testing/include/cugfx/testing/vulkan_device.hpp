#pragma once

#include <vulkan/vulkan.h>

#include <array>

#include <cugfx/vulkan.hpp>
#include <cugfx/vulkan_support.hpp>

namespace cugfx::testing {

struct VulkanDeviceOptions {
  /// The Khronos validation layer, whose errors and warnings `take_messages` gives.
  bool validation = true;
  /// Whether to enable what `vk::requirements` lists.
  bool interop_extensions = true;
  /// One queue of another family too, which can compute, if the device has such a family.
  bool second_family = false;
  std::vector<const char*> instance_extensions{};
  /// For a window: the device is then one that can present to the surface.
  std::function<VkSurfaceKHR(VkInstance)> make_surface{};
};

/// Binary semaphores for one submit, as presenting needs.
struct SubmitSemaphores {
  VkSemaphore wait{};
  VkSemaphore signal{};
};

/// A Vulkan device with one graphics queue: on a GPU that CUDA has too if there is one, else on the best other.
class VulkanDevice {
 public:
  static constexpr std::size_t frames_in_flight = 3;

  explicit VulkanDevice(const VulkanDeviceOptions& options = {});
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
  [[nodiscard]] std::vector<std::string> take_messages() { return std::exchange(*messages_, {}); }
  /// Outlives the device, for what the layer says as it is destroyed: leaks above all.
  [[nodiscard]] std::shared_ptr<const std::vector<std::string>> messages() const { return messages_; }

 private:
  template <class Native>
  using Unique = std::unique_ptr<std::remove_pointer_t<Native>, std::function<void(Native)>>;

  struct Slot {
    vk::Owned<VkCommandPool> pool;
    VkCommandBuffer commands{};
    vk::Owned<VkFence> done;
  };

  void make_instance(const VulkanDeviceOptions& options);
  void choose_device();
  void make_device(const VulkanDeviceOptions& options);
  void make_slots();

  std::shared_ptr<std::vector<std::string>> messages_ = std::make_shared<std::vector<std::string>>();
  Unique<VkInstance> instance_;
  Unique<VkDebugUtilsMessengerEXT> messenger_;
  Unique<VkSurfaceKHR> surface_;
  VkPhysicalDevice physical_{};
  std::uint32_t family_ = 0;
  std::optional<std::uint32_t> second_family_;
  Unique<VkDevice> device_;
  VkQueue queue_{};
  std::array<Slot, frames_in_flight> slots_;
  std::size_t next_slot_ = 0;
};

}  // namespace cugfx::testing
