#include <algorithm>

#include <cugfx/texture.hpp>

#include "descriptors.hpp"

namespace cugfx {

Texture::Texture(Array array, const Sampler& sampler) : array_(std::move(array)), sampler_(sampler) {
  detail::validate(sampler, {});
  const FormatInfo info = format_info(array_.format());
  cudaTextureDesc desc{};
  std::ranges::fill(desc.addressMode, sampler.address);
  desc.filterMode = sampler.filter;
  desc.readMode = info.channel_size() == 1 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  desc.sRGB = static_cast<int>(info.encoding == Encoding::srgb8);
  desc.normalizedCoords = static_cast<int>(sampler.normalized);
  const cudaResourceDesc resource = detail::resource_desc(array_);
  check(cudaCreateTextureObject(texture_.put(), &resource, &desc, nullptr), "create a texture");
}

TextureView Texture::view() const {
  auto view = detail::image_view<TextureView>(native(), array_.extent(), array_.format());
  view.sampler = sampler_;
  return view;
}

}  // namespace cugfx
