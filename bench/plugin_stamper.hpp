#pragma once

#include <cugfx.h>

#include <cugfx/vulkan.hpp>

namespace cugfx::bench {

/// Stamps an image of its own through the C interface alone.
class PluginStamper {
 public:
  explicit PluginStamper(const vk::ContextDesc& device);

  void stamp(std::uint32_t stamp);
  /// It rests in the general layout.
  [[nodiscard]] VkImage image() const { return image_; }

 private:
  using Owned = std::unique_ptr<void, decltype(&cugfx_destroy)>;

  template <class Opaque, class Create, class... Arguments>
  Opaque* make(Create create, Arguments... arguments);

  std::vector<Owned> handles_;
  cugfx_context* context_{};
  cugfx_graph* graph_{};
  cugfx_param* value_{};
  VkImage image_{};
  std::uint32_t executor_;
};

}  // namespace cugfx::bench
