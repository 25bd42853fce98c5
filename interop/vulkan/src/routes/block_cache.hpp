#pragma once

#include <map>

#include <cugfx/internal/external_storage.hpp>
#include <cugfx/internal/vulkan_api.hpp>
#include <cugfx/vulkan.hpp>

namespace cugfx::vk {

/// Imports each of the application's memory blocks into CUDA once, however many resources lie in it.
class BlockCache {
 public:
  /// Says that a range of a block is in use, for as long as it lives. It may end on any thread.
  struct Tenancy {
    VkDeviceSize begin;
    VkDeviceSize end;
  };

  struct Lease {
    std::shared_ptr<detail::ImportedMemory> memory;
    std::shared_ptr<const Tenancy> tenancy;
  };

  Lease lease(const Api& api, const MemoryPlace& place, VkDeviceSize bytes, std::string_view name);

 private:
  struct Block {
    VkDeviceSize size = 0;
    std::weak_ptr<detail::ImportedMemory> memory;
    std::vector<std::weak_ptr<const Tenancy>> tenants;
  };

  std::map<VkDeviceMemory, Block> blocks_;
};

}  // namespace cugfx::vk
