#pragma once

#include <map>

#include <cugfx/detail/pass_data.hpp>
#include <cugfx/internal/storage.hpp>
#include <cugfx/internal/vulkan_api.hpp>

namespace cugfx::vk {

/// The program's kernels as loaded into the Vulkan device, each binary once.
class KernelCache {
 public:
  explicit KernelCache(const Api& api) : api_(api) {}

  /// Throws if the kernel's code is unknown, or Vulkan cannot load it.
  VkCuFunctionNVX function(const detail::PassData& pass);
  /// The modules whose binaries have been unloaded. The GPU may not be done with them.
  std::vector<std::unique_ptr<detail::Storage>> take_unloaded();

 private:
  struct Module final : detail::Storage {
    ~Module() override;

    std::vector<std::byte> ptx;
    Owned<VkCuModuleNVX> handle;
    std::map<const void*, Owned<VkCuFunctionNVX>> functions;
  };

  const Api& api_;
  /// By binary, and whether it was loaded from its PTX.
  std::map<std::pair<std::uint64_t, bool>, std::unique_ptr<Module>> modules_;
};

}  // namespace cugfx::vk
