#pragma once

#include <cuda/cmath>
#include <limits>

#include <cugfx/access.hpp>
#include <cugfx/array.hpp>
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
  ArrayKind kind = ArrayKind::plane;
  int layers = 0;
  int most_levels = 1;
  Access access = Access::read_write;
  bool surface = true;
  bool gather = true;

  /// Throws for a buffer.
  [[nodiscard]] Format texel_format() const;
  /// These are for images.
  [[nodiscard]] int level_count() const;
  [[nodiscard]] int full_chain_length() const { return detail::full_chain_length(extent); }
  [[nodiscard]] ImageShape shape(int level = 0) const;
  /// With layers and faces as depth. It is empty for a level that there is no room for.
  [[nodiscard]] Extent level_extent(int level) const;
  [[nodiscard]] ArrayDesc array_desc() const;

  /// Elements from one row to the next, in a buffer.
  [[nodiscard]] std::size_t pitch() const;
  [[nodiscard]] std::size_t slice_pitch() const { return pitch() * capacity.height; }
  /// An image's levels count as lying one after another.
  [[nodiscard]] std::size_t size_bytes() const;
  /// A box of linear memory that is laid out like this.
  [[nodiscard]] Region region(std::byte* base, const Box& box) const;

  /// Refuses an extent of the wrong rank or past cugfx's limits.
  void validate() const;
  void validate_image() const;
  /// Refuses an image with a longer side or more slices than `owner` allows.
  void require_sides(Extent longest, std::string_view owner) const;
  /// Validated.
  [[nodiscard]] Description resized(Extent new_extent, std::optional<Extent> new_capacity = {}) const;
};

/// A box that holds every other.
inline constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();
inline constexpr Box everything{{}, {unbounded, unbounded, unbounded}};

using cuda::ceil_div;
using cuda::round_up;

/// What to allocate for a buffer: copies read aligned words, up to the one that holds its last byte.
constexpr std::size_t whole_words(std::size_t bytes) { return round_up(bytes, std::size_t{16}); }

Description describe(const ImageDesc& desc);
/// CUDA writes 0 for a side that an array does not have, and cugfx 1. This takes either.
Extent fit_to_rank(Extent extent, int rank);
/// A 1D buffer of bytes.
inline Description describe_bytes(std::string name, std::size_t count) {
  return {.name = std::move(name), .extent = count};
}

/// The texels that a handle to an image stands for, in its level. Throws if a resize has left its slice outside.
Box box_of(const Description& image, const ImagePart& part);
ImageShape shape_of(const Description& image, const ImagePart& part);

}  // namespace cugfx::detail
