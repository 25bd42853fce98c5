#pragma once

#include "objects.hpp"

namespace cugfx::vk {

/// Collects one pipeline barrier between all earlier and all later commands. cugfx works on images in the
/// general layout. Keep one for reuse: it allocates only when it grows.
class Barrier {
 public:
  explicit Barrier(const Api& api) : api_(api) {}

  void add(const VkImageMemoryBarrier& image) { images_.push_back(image); }
  /// From and to the layout that an image rests in.
  void enter(const Object& object);
  void leave(const Object& object);
  /// The same, with a transfer of ownership to CUDA and back.
  void release(const Object& object, std::uint32_t family);
  void acquire(const Object& object, std::uint32_t family);

  /// Records what was collected, and starts afresh.
  void record(VkCommandBuffer commands, bool host_reads_next = false);

 private:
  void transfer(const Object& object, VkImageMemoryBarrier barrier, std::uint32_t from, std::uint32_t to);

  const Api& api_;
  std::vector<VkImageMemoryBarrier> images_;
  std::vector<VkBufferMemoryBarrier> buffers_;
};

}  // namespace cugfx::vk
