#pragma once

#include "plugin_handles.hpp"

namespace cugfx::bench {

/// Stamps an image of its own through the C interface alone.
class PluginStamper {
 public:
  explicit PluginStamper(const vk::ContextDesc& device);

  void stamp(std::uint32_t stamp);
  /// It rests in the general layout.
  [[nodiscard]] VkImage image() const { return image_; }

 private:
  PluginHandles handles_;
  cugfx_context* context_;
  cugfx_graph* graph_{};
  cugfx_param* value_{};
  VkImage image_{};
  std::uint32_t executor_;
};

}  // namespace cugfx::bench
