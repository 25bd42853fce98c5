#include <algorithm>
#include <bit>

#include <cugfx/device.hpp>
#include <cugfx/surface.hpp>
#include <cugfx/texture.hpp>

#include "cuda/descriptors.hpp"

namespace cugfx {

using detail::fail;

TextureSource::TextureSource(const Array& array)
    : memory_(std::make_shared<const Array>(array)),
      resource_(detail::resource_desc(array)),
      texel_(array.texel()),
      name_(array.desc().name),
      shape_(detail::shape_of(array.desc())) {}

TextureSource::TextureSource(const MipmappedArray& chain) : TextureSource(chain.level(0)) {
  resource_ = {.resType = cudaResourceTypeMipmappedArray, .res = {.mipmap = {chain.native()}}};
  levels_ = chain.level_count();
}

cudaTextureDesc TextureSource::describe(const Sampler& sampler) const {
  detail::validate(sampler, name_);
  const std::optional<Format> format = texel_.format();
  const cudaChannelFormatKind kind = texel_.channels().f;
  const FormatInfo info = format ? format_info(*format) : FormatInfo{};
  const bool floats = kind == cudaChannelFormatKindFloat || info.encoding == Encoding::float16;
  const bool words = format ? info.integer() || info.packed()
                            : kind == cudaChannelFormatKindSigned || kind == cudaChannelFormatKindUnsigned;
  // `tex1Dfetch` takes an index, so linear memory has no sampler state.
  const bool indexed = resource_.resType == cudaResourceTypeLinear;
  cudaTextureDesc desc{};
  std::ranges::fill(desc.addressMode, indexed ? cudaAddressModeClamp : sampler.address);
  desc.readMode = format && !floats && !words ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  desc.filterMode = indexed || words ? cudaFilterModePoint : sampler.filter;
  desc.sRGB = static_cast<int>(info.encoding == Encoding::srgb8);
  desc.seamlessCubemap =
      static_cast<int>(shape_ && shape_->kind == ArrayKind::cube && desc.filterMode == cudaFilterModeLinear);
  desc.normalizedCoords = static_cast<int>(sampler.normalized && !indexed);
  desc.mipmapFilterMode = desc.filterMode;
  desc.maxMipmapLevelClamp = static_cast<float>(levels_ - 1);
  return desc;
}

Texture::Texture(const TextureSource& source, const Sampler& sampler)
    : Texture(source, source.describe(sampler), nullptr) {
  sampler_ = sampler;
}

Texture Texture::with(const TextureSource& source, const cudaTextureDesc& state,
                      std::optional<cudaResourceViewDesc> view) {
  return {source, state, view ? &*view : nullptr};
}

Texture::Texture(TextureSource source, const cudaTextureDesc& state, const cudaResourceViewDesc* view)
    : source_(std::move(source)), has_view_(view != nullptr) {
  const DeviceScope scope(Device::current());
  check(cudaCreateTextureObject(texture_->put(), &source_.resource_, &state, view), "create a texture", source_.name_);
}

cudaResourceDesc Texture::resource_desc() const {
  cudaResourceDesc desc{};
  check(cudaGetTextureObjectResourceDesc(&desc, native()), "query its texture", source_.name_);
  return desc;
}

cudaTextureDesc Texture::texture_desc() const {
  cudaTextureDesc desc{};
  check(cudaGetTextureObjectTextureDesc(&desc, native()), "query its texture", source_.name_);
  return desc;
}

std::optional<cudaResourceViewDesc> Texture::view_desc() const {
  if (!has_view_) return std::nullopt;
  cudaResourceViewDesc desc{};
  check(cudaGetTextureObjectResourceViewDesc(&desc, native()), "query its texture", source_.name_);
  return desc;
}

TextureView Texture::view() const {
  if (!sampler_)
    fail(ErrorCode::invalid_argument, source_.name_,
         "only a texture made with a Sampler has a typed view; use native()");
  const ImageShape shape = detail::require_shape(source_.shape_, source_.name_);
  return {shape, native(), static_cast<int>(source_.levels_), *sampler_, detail::fetched_format(shape.format)};
}

Surface::Surface(Array array) : array_(std::move(array)) {
  const cudaResourceDesc resource = detail::resource_desc(array_);
  const DeviceScope scope(Device::current());
  check(cudaCreateSurfaceObject(surface_->put(), &resource), "create a surface; has it cudaArraySurfaceLoadStore?",
        array_.desc().name);
}

cudaResourceDesc Surface::resource_desc() const {
  cudaResourceDesc desc{};
  check(cudaGetSurfaceObjectResourceDesc(&desc, native()), "query its surface", array_.desc().name);
  return desc;
}

SurfaceView Surface::view() const {
  return {{detail::require_shape(detail::shape_of(array_.desc()), array_.desc().name), native()}};
}

}  // namespace cugfx
