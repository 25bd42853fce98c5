#pragma once

#include <cugfx/internal/vulkan_api.hpp>
#include <cugfx/sampler.hpp>

namespace cugfx::vk {

/// One `VkSampler` for each state, however many images are sampled with it. A device allows as few as 4,000 at once,
/// the application's among them, and there are fewer than 32 states.
class SamplerCache {
 public:
  explicit SamplerCache(const Api& api) : api_(api) {}

  /// `integers` says that it is for an image with an integer format.
  VkSampler get(const Sampler& state, bool integers);

 private:
  struct Known {
    Sampler state;
    bool integers;
    Owned<VkSampler> sampler;
  };

  const Api& api_;
  std::vector<Known> known_;
};

}  // namespace cugfx::vk
