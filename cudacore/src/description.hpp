#pragma once

#include <cugfx/access.hpp>
#include <cugfx/detail/raw_slice.hpp>
#include <cugfx/image.hpp>

namespace cugfx::detail {

/// What a resource is, apart from its memory.
struct Description {
  std::string name;
  Extent extent{};
  /// What the memory has room for. Only a buffer's is ever more than its extent.
  Extent capacity = extent;
  int rank = 1;
  std::size_t element_size = 1;
  /// Set for images only.
  std::optional<Format> format{};
  Access access = Access::read_write;
  bool surface = true;
  bool gather = true;

  /// Throws for a buffer.
  [[nodiscard]] Format texel_format() const;
  /// Elements from one row to the next, in linear memory.
  [[nodiscard]] std::size_t pitch() const;
  [[nodiscard]] std::size_t slice_pitch() const { return pitch() * capacity.height; }
  [[nodiscard]] std::size_t size_bytes() const { return slice_pitch() * capacity.depth * element_size; }
  /// A box of linear memory that is laid out like this.
  [[nodiscard]] Region region(std::byte* base, const Box& box) const;
  [[nodiscard]] unsigned cuda_array_flags() const;

  /// Refuses an extent of the wrong rank or past cugfx's limits.
  void validate() const;
  /// Refuses an image with a side longer than `owner` allows.
  void require_sides(Extent longest, std::string_view owner) const;
  /// Validated.
  [[nodiscard]] Description resized(Extent new_extent, std::optional<Extent> new_capacity = {}) const;
};

constexpr std::size_t ceil_div(std::size_t count, std::size_t step) {
  return (count / step) + (count % step == 0 ? 0 : 1);
}

/// What to allocate for a buffer: copies read aligned words, up to the one that holds its last byte.
constexpr std::size_t whole_words(std::size_t bytes) { return ceil_div(bytes, 16) * 16; }

Description describe(const ImageDesc& desc);

}  // namespace cugfx::detail
