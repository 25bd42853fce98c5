#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <string>

namespace cugfx {

namespace detail {

[[noreturn]] void throw_negative_size(long long value);

template <std::integral T>
__host__ __device__ constexpr std::size_t to_size(T value) {
#ifndef __CUDA_ARCH__
  if constexpr (std::signed_integral<T>) {
    if (value < 0) throw_negative_size(value);
  }
#endif
  return static_cast<std::size_t>(value);
}

}  // namespace detail

/// A size in elements or texels. It can be made from integers of any type, and sides that are left out are 1. On the
/// host, a negative side throws `invalid_argument`.
struct Extent {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;

  constexpr Extent() = default;
  template <std::integral W, std::integral H = int, std::integral D = int>
  __host__ __device__ constexpr Extent(W w, H h = 1, D d = 1)
      : width(detail::to_size(w)), height(detail::to_size(h)), depth(detail::to_size(d)) {}

  [[nodiscard]] __host__ __device__ constexpr bool empty() const { return width == 0 || height == 0 || depth == 0; }
  [[nodiscard]] __host__ __device__ constexpr std::size_t count() const { return width * height * depth; }
  friend constexpr bool operator==(const Extent&, const Extent&) = default;
};

/// A position in elements or texels. Coordinates that are left out are 0.
struct Offset {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t z = 0;

  constexpr Offset() = default;
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  __host__ __device__ constexpr Offset(X at_x, Y at_y = 0, Z at_z = 0)
      : x(detail::to_size(at_x)), y(detail::to_size(at_y)), z(detail::to_size(at_z)) {}

  friend constexpr bool operator==(const Offset&, const Offset&) = default;
};

/// A region of a buffer, image or array, given by its first corner and its size.
struct Box {
  Offset offset{};
  Extent extent{};

  [[nodiscard]] bool overlaps(const Box& other) const;
  /// Returns whether `other` lies wholly inside this box. It subtracts instead of adding, so no size can overflow.
  [[nodiscard]] __host__ __device__ constexpr bool contains(const Box& other) const {
    const auto fits = [](std::size_t start, std::size_t length, std::size_t inner_start, std::size_t inner_length) {
      return start <= inner_start && inner_length <= length && inner_start - start <= length - inner_length;
    };
    return fits(offset.x, extent.width, other.offset.x, other.extent.width) &&
           fits(offset.y, extent.height, other.offset.y, other.extent.height) &&
           fits(offset.z, extent.depth, other.offset.z, other.extent.depth);
  }
  friend constexpr bool operator==(const Box&, const Box&) = default;
};

std::string to_string(const Extent& extent);
std::string to_string(const Box& box);

}  // namespace cugfx
