#pragma once

#include <span>
#include <type_traits>

#include <cugfx/detail/bounds.hpp>

namespace cugfx {

namespace detail {

/// Describes linear memory at an address. The pitches count elements.
struct Region {
  std::byte* data = nullptr;
  Extent extent{};
  std::size_t element_size = 1;
  std::size_t pitch = 0;
  std::size_t slice_pitch = 0;
  /// Set if nothing but padding lies between the end of each row and the start of the next.
  bool ends_rows = false;
};

}  // namespace detail

/// What a kernel receives for a buffer or slice with 0 to 3 dimensions. It owns nothing. A parameter of type
/// `View<const T>` tells cugfx that the kernel only reads the buffer.
///
/// Accesses are range-checked only in a build with `CUGFX_CHECKED`. A 1D view converts to `std::span`, and
/// `cugfx/mdspan.hpp` converts views to libcu++'s types.
template <class T, int Rank = 1>
class View {
 public:
  View() = default;
  explicit View(const detail::Region& region, detail::BoundsReport* report = nullptr)
      : data_(reinterpret_cast<T*>(region.data)),
        extent_(region.extent),
        pitch_(region.pitch),
        slice_pitch_(region.slice_pitch),
        report_(report) {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  __host__ __device__ View(const View<Mutable, Rank>& other)
      : data_(other.data_),
        extent_(other.extent_),
        pitch_(other.pitch_),
        slice_pitch_(other.slice_pitch_),
        report_(other.report_) {}

  [[nodiscard]] __host__ __device__ T* data() const { return data_; }
  [[nodiscard]] __host__ __device__ std::size_t width() const { return extent_.width; }
  [[nodiscard]] __host__ __device__ std::size_t height() const { return Rank < 2 ? 1 : extent_.height; }
  [[nodiscard]] __host__ __device__ std::size_t depth() const { return Rank < 3 ? 1 : extent_.depth; }
  [[nodiscard]] __host__ __device__ Extent extent() const { return extent_; }
  [[nodiscard]] __host__ __device__ std::size_t size() const { return width() * height() * depth(); }
  /// These return the distance from one row to the next, and from one slice to the next, in elements and not bytes.
  [[nodiscard]] __host__ __device__ std::size_t pitch() const { return pitch_; }
  [[nodiscard]] __host__ __device__ std::size_t slice_pitch() const { return slice_pitch_; }

  // clang-format off
  __host__ __device__ T& operator*() const requires(Rank == 0) { return element({}); }
  __host__ __device__ T* operator->() const requires(Rank == 0) { return &element({}); }
  __host__ __device__ T& operator[](std::integral auto index) const requires(Rank == 1) { return element(position(index)); }
  [[nodiscard]] __host__ __device__ T* begin() const requires(Rank == 1) { return data_; }
  [[nodiscard]] __host__ __device__ T* end() const requires(Rank == 1) { return data_ + width(); }
  // clang-format on

  /// Returns the element at these coordinates. x comes first, and varies fastest in memory.
  template <std::integral... Coordinates>
    requires(sizeof...(Coordinates) == Rank)
  __host__ __device__ T& operator()(Coordinates... coordinates) const {
    return element(position(coordinates...));
  }

  /// Returns a view of a box within this one. On the host, a box that does not fit throws `out_of_range`. In checked
  /// device code it is reported, and the result is an empty view.
  [[nodiscard]] __host__ __device__ View subview(Offset at, Extent size) const {
    View part = *this;
    part.data_ = address(at);
    part.extent_ = size;
#ifdef __CUDA_ARCH__
    if (detail::checked && !admits({at, size})) part.extent_ = {};
#else
    if (!holds({at, size})) detail::throw_bad_subview({at, size}, extent_);
#endif
    return part;
  }

 private:
  template <class, int>
  friend class View;

  template <class... Coordinates>
  __host__ __device__ static Offset position(Coordinates... coordinates) {
    return Offset{static_cast<std::size_t>(coordinates)...};
  }

  [[nodiscard]] __host__ __device__ T* address(Offset at) const {
    return data_ + at.x + (Rank < 2 ? 0 : at.y * pitch_) + (Rank < 3 ? 0 : at.z * slice_pitch_);
  }

  [[nodiscard]] __host__ __device__ bool holds(const Box& box) const { return Box{{}, extent_}.contains(box); }

  [[nodiscard]] __host__ __device__ bool admits(const Box& box) const {
    if (report_ == nullptr || holds(box)) return true;
    detail::note_fault(*report_, box, extent_);
    return false;
  }

  [[nodiscard]] __host__ __device__ T& element(Offset at) const {
    if (detail::checked && !admits({at, 1})) return *static_cast<T*>(report_->spare_element);
    return *address(at);
  }

  T* data_ = nullptr;
  Extent extent_;
  std::size_t pitch_ = 0;
  std::size_t slice_pitch_ = 0;
  detail::BoundsReport* report_ = nullptr;
};

/// Throws `out_of_range` if code built with `CUGFX_CHECKED` has made a bad access through a view since the last call.
/// Runs, waits and blocking copies call it for you. After launching kernels yourself, wait for them and then call it.
void check_bounds();

template <class T>
using ValueView = View<T, 0>;
template <class T>
using View2D = View<T, 2>;
template <class T>
using View3D = View<T, 3>;

}  // namespace cugfx

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<cugfx::View<T>> = true;
