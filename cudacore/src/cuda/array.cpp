#include <algorithm>

#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>
#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/teardown.hpp>

#include "cuda/capture.hpp"

namespace cugfx {

using detail::fail;
using detail::NativeShape;

namespace {

/// Layers and faces count as depth.
Extent whole_extent(const ArrayDesc& desc) {
  const std::size_t faces = desc.kind == ArrayKind::cube ? faces_of_a_cube : 1;
  return {desc.extent.width, desc.extent.height, desc.extent.depth * faces * std::max<std::size_t>(desc.layers, 1)};
}

void check_allocation(cudaError_t status, const ArrayDesc& desc) {
  check(status,
        detail::text("allocate an array of ", whole_extent(desc),
                     "; are its size, texels and flags within the device's limits?"),
        desc.name);
}

enum class Hold : std::uint8_t { borrowed, adopted, allocated };

template <class Native, cudaError_t (*Free)(Native*)>
std::shared_ptr<Native> wrap(Native* native, Hold hold) {
  if (native == nullptr) fail(ErrorCode::invalid_argument, "array", "the handle is null");
  return {native, [hold, context = detail::current_context()](Native* last) {
            if (hold == Hold::allocated) detail::look_for_stall();
            if (hold != Hold::borrowed) detail::destroy<Free>(last, context);
          }};
}

}  // namespace

NativeShape::NativeShape(const ArrayDesc& desc) {
  const auto& [kind, size, texel, layers, more_flags, name] = desc;
  const bool fits_kind = (kind == ArrayKind::volume ? layers == 0 : size.depth == 1) &&
                         (kind != ArrayKind::line || size.height == 1) &&
                         (kind != ArrayKind::cube || size.width == size.height);
  if (size.empty() || !fits_kind) {
    fail(ErrorCode::invalid_argument, name, "an array of this kind cannot have the extent ", size, " and ", layers,
         " layers");
  }
  if (texel.channels().f == cudaChannelFormatKindNone) {
    fail(ErrorCode::unsupported_format, name, "a texel has 1, 2 or 4 channels of 8 to 32-bit integers, half or float");
  }
  constexpr std::size_t past_any_device = 1U << 30U;
  if (std::max({size.width, size.height, size.depth, layers}) > past_any_device) {
    fail(ErrorCode::too_large, name, "no device has arrays of ", size, " with ", layers, " layers");
  }
  detail::require_no_capture(name, {});
  const bool has_depth = kind == ArrayKind::volume || kind == ArrayKind::cube || layers != 0;
  extent = {size.width, kind == ArrayKind::line ? 0 : size.height, has_depth ? whole_extent(desc).depth : 0};
  const bool compressed = texel.format() && format_info(*texel.format()).compressed();
  flags = (compressed ? more_flags & ~unsigned{cudaArraySurfaceLoadStore} : more_flags) |
          (layers != 0 ? cudaArrayLayered : 0U) | (kind == ArrayKind::cube ? cudaArrayCubemap : 0U);
}

TexelType::TexelType(const cudaChannelFormatDesc& channels) : channels_(channels) {
  // CUDA's description does not say whether integer channels are normalised. They are taken as plain integers, except
  // that four unsigned bytes are taken as a colour.
  const auto* row = std::ranges::find_if(all_formats, [&](Format format) {
    const FormatInfo info = format_info(format);
    if (info.encoding != Encoding::float16 && info.encoding != Encoding::float32 && !info.integer() &&
        !info.compressed() && format != Format::rgba8_unorm)
      return false;
    const cudaChannelFormatDesc other = cuda_channels(format);
    return std::tie(other.x, other.y, other.z, other.w, other.f) ==
           std::tie(channels.x, channels.y, channels.z, channels.w, channels.f);
  });
  if (row != all_formats.end()) format_ = *row;
}

std::size_t TexelType::size() const {
  if (format_) return texel_size(*format_);
  return static_cast<std::size_t>(channels_.x + channels_.y + channels_.z + channels_.w) / 8;
}

Array::Array(const ArrayDesc& desc) : desc_(desc) {
  const NativeShape shape(desc);
  const DeviceScope scope(Device::current());
  cudaArray_t array = nullptr;
  check_allocation(cudaMalloc3DArray(&array, &desc.texel.channels(), shape.extent, shape.flags), desc);
  array_ = wrap<cudaArray, cudaFreeArray>(array, Hold::allocated);
  desc_.flags = shape.flags;
}

Array::Array(std::shared_ptr<cudaArray> array, std::optional<Format> format, std::string name)
    : array_(std::move(array)), desc_{.name = std::move(name)} {
  cudaChannelFormatDesc channels{};
  cudaExtent size{};
  check(cudaArrayGetInfo(&channels, &size, &desc_.flags, native()), "query it", desc_.name);
  desc_.texel = channels;
  if (format && texel_size(*format) != desc_.texel.size()) {
    fail(ErrorCode::unsupported_format, desc_.name, "its texels have ", desc_.texel.size(), " bytes, so it is not ",
         *format);
  }
  if (format) desc_.texel = *format;

  const bool cube = (desc_.flags & cudaArrayCubemap) != 0;
  const bool layered = (desc_.flags & cudaArrayLayered) != 0;
  const bool volume = size.depth != 0 && !cube && !layered;
  desc_.kind = size.height == 0 ? ArrayKind::line : ArrayKind::plane;
  if (cube || volume) desc_.kind = cube ? ArrayKind::cube : ArrayKind::volume;
  desc_.extent = {size.width, std::max<std::size_t>(size.height, 1), volume ? size.depth : 1};
  if (layered) desc_.layers = size.depth / (cube ? faces_of_a_cube : 1);
}

Array Array::adopt(cudaArray_t array, std::optional<Format> format) {
  // The array is borrowed first and owned only once it has been accepted, so that a refusal frees nothing.
  Array adopted = borrow(array, format);
  adopted.array_ = wrap<cudaArray, cudaFreeArray>(array, Hold::adopted);
  return adopted;
}

Array Array::borrow(cudaArray_t array, std::optional<Format> format) {
  return {wrap<cudaArray, cudaFreeArray>(array, Hold::borrowed), format, "array"};
}

ArraySlice Array::slice(Offset offset, Extent size) const { return {*this, {offset, size}}; }

ArraySlice Array::layer(std::size_t index) const {
  if (index >= desc_.layers)
    fail(ErrorCode::out_of_range, desc_.name, "it has ", desc_.layers, " layers, so no layer ", index);
  const std::size_t slices = whole_extent(desc_).depth / desc_.layers;
  return slice({0, 0, index * slices}, {extent().width, extent().height, slices});
}

ArraySlice Array::face(cudaGraphicsCubeFace which, std::size_t layer) const {
  if (desc_.kind != ArrayKind::cube) fail(ErrorCode::invalid_argument, desc_.name, "it is not a cube");
  const std::size_t first = layer == 0 ? 0 : this->layer(layer).box().offset.z;
  return slice({0, 0, first + which}, extent());
}

ArraySlice::ArraySlice(const Array& array) : array_(array), box_{{}, whole_extent(array.desc())} {}

ArraySlice::ArraySlice(const Array& array, const Box& box) : ArraySlice(array) {
  if (!box_.contains(box))
    fail(ErrorCode::out_of_range, array.desc().name, "the box ", box, " lies outside its extent ", box_.extent);
  box_ = box;
}

MipmappedArray::MipmappedArray(const ArrayDesc& desc, std::optional<unsigned> levels) {
  const NativeShape shape(desc);
  const auto most = static_cast<unsigned>(detail::full_chain_length(desc.extent));
  const unsigned count = levels.value_or(most);
  if (count == 0 || count > most)
    fail(ErrorCode::invalid_argument, desc.name, desc.extent, " has 1 to ", most, " levels, not ", count);
  const DeviceScope scope(Device::current());
  cudaMipmappedArray_t chain = nullptr;
  check_allocation(cudaMallocMipmappedArray(&chain, &desc.texel.channels(), shape.extent, count, shape.flags), desc);
  chain_ = wrap<cudaMipmappedArray, cudaFreeMipmappedArray>(chain, Hold::allocated);
  find_levels(desc.texel.format(), desc.name);
}

MipmappedArray MipmappedArray::adopt(cudaMipmappedArray_t chain, std::optional<Format> format) {
  MipmappedArray adopted = borrow(chain, format);
  adopted.chain_ = wrap<cudaMipmappedArray, cudaFreeMipmappedArray>(chain, Hold::adopted);
  return adopted;
}

MipmappedArray MipmappedArray::borrow(cudaMipmappedArray_t chain, std::optional<Format> format) {
  MipmappedArray borrowed;
  borrowed.chain_ = wrap<cudaMipmappedArray, cudaFreeMipmappedArray>(chain, Hold::borrowed);
  borrowed.find_levels(format, "array");
  return borrowed;
}

void MipmappedArray::find_levels(std::optional<Format> format, const std::string& name) {
  // CUDA has no query for the count, so the levels are taken until one is refused.
  cudaArray_t level = nullptr;
  cudaError_t status = cudaSuccess;
  while ((status = cudaGetMipmappedArrayLevel(&level, native(), level_count())) == cudaSuccess) {
    levels_.push_back({wrap<cudaArray, cudaFreeArray>(level, Hold::borrowed), format, name});
  }
  if (levels_.empty()) check(status, "get its first level", name);
  detail::ignore(status);
}

Array MipmappedArray::level(unsigned index) const {
  if (index >= level_count()) {
    fail(ErrorCode::out_of_range, levels_.front().desc().name, "it has ", level_count(), " levels, so no level ",
         index);
  }
  Array level = levels_[index];
  level.array_ = {chain_, level.native()};
  return level;
}

}  // namespace cugfx
