#pragma once

#include <map>

#include "api.hpp"

namespace cugfx::vk {

/// The program's kernels as loaded into the Vulkan device, each binary once.
class KernelCache {
 public:
  explicit KernelCache(const Api& api) : api_(api) {}

  /// Throws if the kernel's code is unknown, or Vulkan cannot load it.
  VkCuFunctionNVX function(const void* kernel, std::string_view pass_name);

 private:
  struct Module {
    Owned<VkCuModuleNVX> handle;
    std::map<const void*, Owned<VkCuFunctionNVX>> functions;
  };

  const Api& api_;
  std::map<std::uint64_t, Module> modules_;
};

}  // namespace cugfx::vk
