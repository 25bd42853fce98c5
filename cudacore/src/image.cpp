#include <cugfx/commands.hpp>

#include "descriptors.hpp"
#include "resource.hpp"

namespace cugfx {

using detail::fail;
using detail::Resource;
using detail::Space;

namespace {

Resource& up_to_date(Resource& image) {
  image.require_unmapped();
  image.origin().enter(image.name());
  image.origin().refresh(image);
  return image;
}

}  // namespace

SurfaceView SurfaceArg::resolve(Space space) const {
  const Resource& image = *resource();
  if (!image.description().surface) {
    fail(ErrorCode::access_denied, name(), "it is shared without surface load and store; leave `surface` set");
  }
  const DeviceScope scope(image.origin().device());
  const cudaSurfaceObject_t handle = image.empty() ? 0 : image.storage_in(space).surface(space);
  return detail::image_view<SurfaceView>(handle, image.description().extent, image.description().texel_format());
}

void detail::require_writable(const SurfaceArg& surface) {
  if (!surface.writes()) fail(ErrorCode::access_denied, surface.name(), "a const surface binds to ConstSurfaceView");
}

TextureArg::TextureArg(const Handle& image, const Sampler& sampler) : Handle(image), sampler_(sampler) {
  detail::validate(sampler, name());
}

TextureView TextureArg::resolve(Space space) const {
  const Resource& image = *resource();
  const DeviceScope scope(image.origin().device());
  const cudaTextureObject_t handle = image.empty() ? 0 : image.storage_in(space).texture(space, sampler_);
  auto view = detail::image_view<TextureView>(handle, image.description().extent, image.description().texel_format());
  view.sampler = sampler_;
  return view;
}

Image::Image(const ImageDesc& desc)
    : Handle(std::make_shared<Resource>(detail::describe(desc), detail::cuda_origin())) {}

Extent Image::extent() const { return resource()->description().extent; }

Format Image::format() const { return resource()->description().texel_format(); }

void Image::resize(Extent extent) {
  Resource& image = up_to_date(*resource());
  if (extent != image.description().extent) image.origin().resize_image(image, extent);
}

void Image::upload(std::span<const std::byte> texels) const { Immediate().copy(*this, texels); }

std::vector<std::byte> Image::download() const {
  std::vector<std::byte> texels(up_to_date(*resource()).description().size_bytes());
  Immediate().copy(texels, *this);
  return texels;
}

void Param<Image>::set(const Image& image) {
  if (image.format() != format()) {
    fail(ErrorCode::invalid_argument, image.name(), "it is ", image.format(), ", but the parameter is ", format());
  }
  select(image.resource());
}

}  // namespace cugfx
