#include "kernel_cache.hpp"

#include "fail.hpp"
#include "kernel_registry.hpp"

namespace cugfx::vk {

VkCuFunctionNVX KernelCache::function(const void* kernel, std::string_view pass_name) {
  const std::optional<DeviceCode> code = find_device_code(kernel);
  if (!code) {
    detail::fail(ErrorCode::unsupported_pass, pass_name,
                 "its kernel is in a program or shared library that was not linked with cugfx::vulkan");
  }
  Module& module = modules_[code->binary_id];
  if (module.handle == VK_NULL_HANDLE) {
    const VkCuModuleCreateInfoNVX info{.sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
                                       .dataSize = code->fat_binary.size(),
                                       .pData = code->fat_binary.data()};
    module.handle = {api_.device, api_.CreateCuModuleNVX,      api_.DestroyCuModuleNVX,
                     info,        "load its code into Vulkan", pass_name};
  }
  Owned<VkCuFunctionNVX>& loaded = module.functions[kernel];
  if (loaded == VK_NULL_HANDLE) {
    const VkCuFunctionCreateInfoNVX info{
        .sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX, .module = module.handle, .pName = code->entry};
    loaded = {api_.device, api_.CreateCuFunctionNVX,      api_.DestroyCuFunctionNVX,
              info,        "load its kernel into Vulkan", pass_name};
  }
  return loaded;
}

}  // namespace cugfx::vk
