#pragma once

// For applications that allocate with the Vulkan Memory Allocator, 3.1 or later. Include its header first.

#include <cugfx/vulkan.hpp>

#ifndef AMD_VULKAN_MEMORY_ALLOCATOR_H
#error "include vk_mem_alloc.h before cugfx/vma.hpp"
#endif

namespace cugfx::vk {

/// A VMA pool of exportable device memory. It must outlive its allocations.
class ExportablePool {
 public:
  /// For resources like this one, whose chain has `exportable_image()` or `exportable_buffer()`.
  ExportablePool(VmaAllocator allocator, const VkImageCreateInfo& like)
      : ExportablePool(allocator, vmaFindMemoryTypeIndexForImageInfo, like) {}
  ExportablePool(VmaAllocator allocator, const VkBufferCreateInfo& like)
      : ExportablePool(allocator, vmaFindMemoryTypeIndexForBufferInfo, like) {}
  ~ExportablePool() { vmaDestroyPool(allocator_, pool_); }
  ExportablePool(const ExportablePool&) = delete;
  ExportablePool& operator=(const ExportablePool&) = delete;

  /// For `VmaAllocationCreateInfo::pool`.
  [[nodiscard]] VmaPool native() const { return pool_; }

  /// Of an allocation from this pool, which defragmentation must not move.
  [[nodiscard]] MemoryPlace place(VmaAllocation allocation) const {
    VmaAllocationInfo2 info{};
    vmaGetAllocationInfo2(allocator_, allocation, &info);
    return {info.allocationInfo.deviceMemory, info.blockSize, info.allocationInfo.offset,
            info.dedicatedMemory == VK_TRUE};
  }

 private:
  template <class Find, class Info>
  ExportablePool(VmaAllocator allocator, Find find_memory_type, const Info& like)
      : allocator_(allocator), exported_(*exportable_memory()) {
    VmaAllocationCreateInfo on_device{};
    on_device.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE;
    VmaPoolCreateInfo info{};
    check(find_memory_type(allocator, &like, &on_device, &info.memoryTypeIndex), "find a memory type for the pool");
    info.pMemoryAllocateNext = &exported_;
    check(vmaCreatePool(allocator, &info, &pool_), "create a pool");
  }

  VmaAllocator allocator_;
  VkExportMemoryAllocateInfo exported_;
  VmaPool pool_{};
};

}  // namespace cugfx::vk
