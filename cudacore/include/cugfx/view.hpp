#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <type_traits>

#include <cugfx/extent.hpp>

namespace cugfx {

namespace detail {

/// Linear memory at an address. Pitches count elements.
struct Region {
  std::byte* data = nullptr;
  Extent extent{};
  std::size_t element_size = 1;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
};

}  // namespace detail

/// What a kernel gets of a buffer. It owns nothing. `View<const T>` declares that the kernel only reads.
template <class T, int Rank = 1>
class View {
 public:
  View() = default;
  explicit View(const detail::Region& region)
      : data_(reinterpret_cast<T*>(region.data)),
        width_(region.extent.width),
        height_(region.extent.height),
        pitch_(region.pitch) {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  __host__ __device__ View(const View<Mutable, Rank>& other)
      : data_(other.data()), width_(other.width()), height_(other.height()), pitch_(other.pitch()) {}

  [[nodiscard]] __host__ __device__ T* data() const { return data_; }
  [[nodiscard]] __host__ __device__ std::size_t size() const { return width_ * height(); }
  [[nodiscard]] __host__ __device__ std::size_t width() const { return width_; }
  [[nodiscard]] __host__ __device__ std::size_t height() const { return Rank < 2 ? 1 : height_; }
  /// Elements, not bytes, from one row to the next.
  [[nodiscard]] __host__ __device__ std::size_t pitch() const { return pitch_; }

  template <class Index>
    requires(Rank == 1)
  __host__ __device__ T& operator[](Index index) const {
    return data_[index];
  }

  template <class X, class Y>
    requires(Rank == 2)
  __host__ __device__ T& operator()(X x, Y y) const {
    return data_[(static_cast<std::size_t>(y) * pitch_) + static_cast<std::size_t>(x)];
  }

 private:
  T* data_ = nullptr;
  std::size_t width_ = 0;
  std::size_t height_ = 0;
  std::size_t pitch_ = 0;
};

template <class T>
using View2D = View<T, 2>;

}  // namespace cugfx
