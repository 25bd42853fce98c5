#include "routes/block_cache.hpp"

#include <algorithm>

#include <cugfx/internal/vulkan_platform.hpp>

namespace cugfx::vk {

BlockCache::Lease BlockCache::lease(const Api& api, const MemoryPlace& place, VkDeviceSize bytes,
                                    std::string_view name) {
  // Once the application frees a block, Vulkan may reuse its handle for another. An import is therefore trusted only
  // while a resource lies in it, and not for a range that another resource has taken already.
  for (auto& [handle, block] : blocks_)
    std::erase_if(block.tenants, [](const auto& tenant) { return tenant.expired(); });
  std::erase_if(blocks_, [](const auto& entry) { return entry.second.tenants.empty(); });
  const auto tenancy = std::make_shared<const Tenancy>(Tenancy{place.offset, place.offset + bytes});
  Block& block = blocks_[place.memory];
  const bool taken = std::ranges::any_of(block.tenants, [&](const auto& tenant) {
    const auto other = tenant.lock();
    return other && other->begin < tenancy->end && tenancy->begin < other->end;
  });
  std::shared_ptr<detail::ImportedMemory> memory = block.memory.lock();
  if (!memory || taken || block.size != place.size) {
    memory = std::make_shared<detail::ImportedMemory>(export_memory(api, place.memory, name), place.size,
                                                      place.dedicated, name);
    block = {place.size, memory, {}};
  }
  block.tenants.push_back(tenancy);
  return {memory, tenancy};
}

}  // namespace cugfx::vk
