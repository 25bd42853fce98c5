#pragma once

#include <cugfx/array.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/sampler.hpp>
#include <cugfx/shape.hpp>

namespace cugfx::detail {

inline cudaResourceDesc resource_desc(const Array& array) {
  cudaResourceDesc desc{};
  desc.resType = cudaResourceTypeArray;
  desc.res.array.array = array.native();
  return desc;
}

/// Refuses unknown modes, and wrap or mirror addressing with coordinates in texels. CUDA would silently clamp those
/// coordinates instead, and Vulkan forbids the combination.
inline void validate(const Sampler& sampler, std::string_view object) {
  if (sampler.address > cudaAddressModeBorder || sampler.filter > cudaFilterModeLinear)
    fail(ErrorCode::invalid_argument, object, "its sampler's address or filter mode is not one of CUDA's");
  const bool repeats = sampler.address == cudaAddressModeWrap || sampler.address == cudaAddressModeMirror;
  if (repeats && !sampler.normalized) {
    fail(ErrorCode::invalid_argument, object, "wrap and mirror addressing need normalised coordinates");
  }
}

inline ImageShape shape_of(Extent extent, Format format, ArrayKind kind, int layers) {
  const int slices =
      static_cast<int>(extent.depth) * std::max(layers, 1) * (kind == ArrayKind::cube ? faces_of_a_cube : 1);
  return {static_cast<int>(extent.width), static_cast<int>(extent.height), slices, format, kind, layers != 0};
}

/// Gives nothing unless the array's texels have one of cugfx's formats.
inline std::optional<ImageShape> shape_of(const ArrayDesc& desc) {
  const std::optional<Format> format = desc.texel.format();
  if (!format) return std::nullopt;
  return shape_of(desc.extent, *format, desc.kind, static_cast<int>(desc.layers));
}

inline ImageShape require_shape(const std::optional<ImageShape>& shape, std::string_view name) {
  if (!shape)
    fail(ErrorCode::unsupported_format, name,
         "a typed view needs a format of the table, and no 1D buffer; use native()");
  return *shape;
}

/// Gives the format in which a texture delivers its texels, for `TextureView::fetched`. Set `decoded` if the texture
/// unpacks and reorders the channels itself, as Vulkan's do and CUDA's do not.
constexpr Format fetched_format(Format format, bool decoded = false) {
  FormatInfo info = format_info(format);
  if (info.packed() && !decoded) return format;
  const Encoding whole = info.signed_integer() ? Encoding::sint32 : Encoding::uint32;
  info.encoding = info.integer() ? whole : Encoding::float32;
  if (decoded || !info.blue_first()) info.packing = Packing::plain;
  return static_cast<Format>(format_number(info));
}

}  // namespace cugfx::detail
