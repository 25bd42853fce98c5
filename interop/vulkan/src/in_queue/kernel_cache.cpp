#include "in_queue/kernel_cache.hpp"

#include <algorithm>

#include <cugfx/internal/device_code.hpp>
#include <cugfx/internal/fail.hpp>

namespace cugfx::vk {

using detail::fail;

KernelCache::Module::~Module() {
  const auto lock = lock_driver();
  functions.clear();
  handle = {};
}

VkCuFunctionNVX KernelCache::function(const detail::PassData& pass) {
  const std::optional<detail::DeviceCode> code = detail::find_device_code(pass.kernel);
  if (!code) fail(ErrorCode::unsupported_pass, pass.name, "its kernel has been unloaded");
  // Machine code made for CUDA ignores the sampler in a Vulkan handle, and silently samples nearest with
  // wrapping. From PTX the driver makes code that heeds it.
  const bool samples =
      std::ranges::any_of(pass.uses, [](const detail::Use& use) { return use.effect == detail::Effect::sample; });
  std::unique_ptr<Module>& known = modules_[{code->binary_id, samples}];
  if (!known) known = std::make_unique<Module>();
  Module& module = *known;
  const auto lock = lock_driver();
  if (module.handle == VK_NULL_HANDLE) {
    if (samples) module.ptx = detail::keep_only_ptx(code->fat_binary);
    const std::span<const std::byte> image = samples ? module.ptx : code->fat_binary;
    if (image.empty()) {
      fail(ErrorCode::unsupported_pass, pass.name,
           "it samples a texture, which needs PTX; build it with no '-real' architecture and no separable compilation");
    }
    const VkCuModuleCreateInfoNVX info{
        .sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX, .dataSize = image.size(), .pData = image.data()};
    module.handle = {api_.device, api_.CreateCuModuleNVX,      api_.DestroyCuModuleNVX,
                     info,        "load its code into Vulkan", pass.name};
  }
  Owned<VkCuFunctionNVX>& loaded = module.functions[pass.kernel];
  if (loaded == VK_NULL_HANDLE) {
    const VkCuFunctionCreateInfoNVX info{
        .sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX, .module = module.handle, .pName = code->entry};
    loaded = {api_.device, api_.CreateCuFunctionNVX,      api_.DestroyCuFunctionNVX,
              info,        "load its kernel into Vulkan", pass.name};
  }
  return loaded;
}

std::vector<std::unique_ptr<detail::Storage>> KernelCache::take_unloaded() {
  std::vector<std::unique_ptr<detail::Storage>> unloaded;
  for (auto& [key, module] : modules_) {
    if (!detail::is_loaded(key.first)) unloaded.push_back(std::move(module));
  }
  std::erase_if(modules_, [](const auto& entry) { return !entry.second; });
  return unloaded;
}

}  // namespace cugfx::vk
