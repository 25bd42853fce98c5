#pragma once

#include <cugfx/array.hpp>
#include <cugfx/sampler.hpp>

#include "fail.hpp"

namespace cugfx::detail {

inline cudaResourceDesc resource_desc(const Array& array) {
  cudaResourceDesc desc{};
  desc.resType = cudaResourceTypeArray;
  desc.res.array.array = array.native();
  return desc;
}

/// CUDA would silently clamp instead, and Vulkan forbids it.
inline void validate(const Sampler& sampler, std::string_view object) {
  const bool repeats = sampler.address == cudaAddressModeWrap || sampler.address == cudaAddressModeMirror;
  if (repeats && !sampler.normalized) {
    fail(ErrorCode::invalid_argument, object, "wrap and mirror addressing need normalised coordinates");
  }
}

/// Fills in the members that `SurfaceView` and `TextureView` share.
template <class ImageView>
ImageView image_view(unsigned long long handle, Extent extent, Format format) {
  ImageView view;
  view.handle = handle;
  view.width = static_cast<int>(extent.width);
  view.height = static_cast<int>(extent.height);
  view.format = format;
  return view;
}

/// The extent of an array that is plain 2D.
inline std::optional<Extent> plane_of(const Array& array) {
  return array.desc().kind == ArrayKind::plane && array.desc().layers == 0 ? std::optional(array.extent())
                                                                           : std::nullopt;
}

template <class ImageView>
ImageView typed_view(unsigned long long handle, std::optional<Extent> plane, const TexelType& texel,
                     std::string_view name) {
  const std::optional<Format> format = texel.format();
  if (!plane || !format)
    fail(ErrorCode::unsupported_format, name, "a typed view needs plain 2D and a format of the table; use native()");
  return image_view<ImageView>(handle, *plane, *format);
}

}  // namespace cugfx::detail
