#pragma once

#include <cugfx.h>

#include <cugfx/vulkan.hpp>

namespace cugfx::bench {

inline void must(cugfx_status status) {
  if (status != CUGFX_OK) throw std::runtime_error(cugfx_last_error());
}

/// Owns handles of the C interface.
class PluginHandles {
 public:
  template <class Opaque, class Create, class... Arguments>
  Opaque* make(Create create, Arguments... arguments) {
    Opaque* handle = nullptr;
    must(create(arguments..., &handle));
    handles_.emplace_back(handle, cugfx_destroy);
    return handle;
  }

  cugfx_context* make_context(const vk::ContextDesc& device) {
    const cugfx_vulkan_desc vulkan{sizeof vulkan,          device.queue_family, device.instance,
                                   device.physical_device, device.device,       device.queue};
    const cugfx_context_desc options{sizeof options, static_cast<std::uint32_t>(device.executor)};
    return make<cugfx_context>(cugfx_vulkan_context_create, &vulkan, &options);
  }

 private:
  std::vector<std::unique_ptr<void, decltype(&cugfx_destroy)>> handles_;
};

}  // namespace cugfx::bench
