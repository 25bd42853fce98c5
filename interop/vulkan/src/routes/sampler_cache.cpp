#include "routes/sampler_cache.hpp"

namespace cugfx::vk {

namespace {

VkSamplerCreateInfo sampler_info(const Sampler& sampler, bool integers) {
  constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                             VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  static_assert(cudaAddressModeWrap == 0 && cudaAddressModeClamp == 1 && cudaAddressModeMirror == 2);
  const VkSamplerAddressMode mode = modes.at(sampler.address);
  const bool blends = sampler.filter == cudaFilterModeLinear && !integers;
  const VkFilter filter = blends ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .mipmapMode = blends && sampler.normalized ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
          .addressModeU = mode,
          .addressModeV = mode,
          .addressModeW = mode,
          .maxLod = sampler.normalized ? VK_LOD_CLAMP_NONE : 0,
          .borderColor = integers ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
          .unnormalizedCoordinates = sampler.normalized ? VK_FALSE : VK_TRUE};
}

}  // namespace

VkSampler SamplerCache::get(const Sampler& state, bool integers) {
  for (const Known& known : known_) {
    if (known.state == state && known.integers == integers) return known.sampler;
  }
  known_.push_back(
      {state,
       integers,
       {api_.device, api_.CreateSampler, api_.DestroySampler, sampler_info(state, integers), "create a sampler"}});
  return known_.back().sampler;
}

}  // namespace cugfx::vk
