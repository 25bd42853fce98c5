#include "description.hpp"

#include <numeric>

#include "fail.hpp"

namespace cugfx::detail {

namespace {

constexpr std::size_t row_alignment = 128;
constexpr double max_buffer_bytes = 0x1p48;

}  // namespace

Format Description::texel_format() const {
  if (!format) fail(ErrorCode::invalid_argument, name, "it is a buffer, not an image");
  return *format;
}

std::size_t Description::pitch() const {
  if (format || rank < 2) return capacity.width;
  const std::size_t step = row_alignment / std::gcd(row_alignment, element_size);
  return ceil_div(capacity.width, step) * step;
}

Region Description::region(std::byte* base, const Box& box) const {
  const std::size_t first = box.offset.x + (box.offset.y * pitch()) + (box.offset.z * slice_pitch());
  // As integers, because a launch is sized from a null base.
  auto* data = bits_as<std::byte*>(bits_as<std::size_t>(base) + (first * element_size));
  return {data,    box.extent,    element_size,
          pitch(), slice_pitch(), rank > 1 && box.offset.x + box.extent.width == extent.width};
}

unsigned Description::cuda_array_flags() const {
  return (surface ? cudaArraySurfaceLoadStore : 0U) | (gather ? cudaArrayTextureGather : 0U);
}

void Description::validate() const {
  for (const Extent& size : {extent, capacity}) {
    if ((rank < 1 && size.width > 1) || (rank < 2 && size.height > 1) || (rank < 3 && size.depth > 1)) {
      fail(ErrorCode::invalid_argument, name, "a ", rank, "D resource cannot have the extent ", size);
    }
  }
  if (element_size == 0) fail(ErrorCode::unsupported_format, name, "the format is not one of cugfx::Format");
  if (format) require_sides({max_image_side, max_image_side}, "cugfx");
  // In floating point, so that the product cannot wrap. Row padding cannot take it from here to 2^64.
  const double bytes = static_cast<double>(capacity.width) * static_cast<double>(capacity.height) *
                       static_cast<double>(capacity.depth) * static_cast<double>(element_size);
  if (bytes > max_buffer_bytes) {
    fail(ErrorCode::too_large, name, capacity, " elements of ", element_size, " bytes exceed the limit of 256 TiB");
  }
}

void Description::require_sides(Extent longest, std::string_view owner) const {
  if (extent.width > longest.width || extent.height > longest.height) {
    fail(ErrorCode::too_large, name, extent, " exceeds ", longest, ", the largest image that ", owner, " allows");
  }
}

Description Description::resized(Extent new_extent, std::optional<Extent> new_capacity) const {
  Description result = *this;
  result.extent = new_extent;
  result.capacity = new_capacity.value_or(new_extent);
  result.validate();
  return result;
}

Description describe(const ImageDesc& desc) {
  return {.name = desc.name,
          .extent = desc.extent,
          .rank = 2,
          .element_size = texel_size(desc.format),
          .format = desc.format};
}

}  // namespace cugfx::detail
