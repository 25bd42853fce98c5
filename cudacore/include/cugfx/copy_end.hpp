#pragma once

#include <ranges>

#include <cugfx/array.hpp>
#include <cugfx/detail/pass_data.hpp>
#include <cugfx/image.hpp>
#include <cugfx/slice.hpp>

namespace cugfx {

/// A box of pitched memory that cugfx does not own, on the host or a device. Its x and width count bytes.
struct Pitched {
  cudaPitchedPtr memory{};
  Box box{};
};

/// A `__device__` or `__constant__` variable, from a byte offset on.
struct Symbol {
  template <class T>
  explicit Symbol(const T& variable, std::size_t byte_offset = 0) : address(&variable), offset(byte_offset) {}

  const void* address;
  std::size_t offset;
};

namespace detail {

/// One side of a copy, as it is at one run.
struct CopySite {
  enum class Shape : std::uint8_t {
    box,     ///< `size` is its bytes in a row, rows and slices
    packed,  ///< `size.width` bytes, which take the other side's shape
    ample,   ///< the same, but the copy may use fewer
  };

  Shape shape = Shape::packed;
  Extent size{};
  cudaPitchedPtr memory{};
  cudaArray_t array = nullptr;
  /// Of an array, in texels.
  Offset position{};
  /// Of a texel, or of a block that has `block_side` texels a side.
  std::size_t texel_size = 1;
  std::size_t block_side = 1;
  /// Of a resource's memory.
  std::uint64_t serial = 0;
};

template <class Range>
concept HostRange =
    std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range> && std::ranges::borrowed_range<Range>;

template <class T>
inline char type_mark{};

/// Tells element types apart without RTTI. A range of raw bytes goes with any type.
template <class T>
inline constexpr const void* element_type = std::is_same_v<const T, const std::byte> ? nullptr : &type_mark<const T>;

CopySite packed_site(std::span<const std::byte> bytes);

/// One side of a copy that CUDA's copy engines make. It shares ownership of all but raw memory.
struct CopyEnd {
  explicit CopyEnd(const RawSlice& slice);
  template <class T, int Rank>
  explicit CopyEnd(const Slice<T, Rank>& slice) : CopyEnd(static_cast<const RawSlice&>(slice)) {
    element = element_type<T>;
  }
  explicit CopyEnd(const Image& image) : CopyEnd(RawSlice(image)) {}
  explicit CopyEnd(const ArraySlice& slice);
  explicit CopyEnd(const Pitched& pitched);
  explicit CopyEnd(const Symbol& symbol);

  template <class T, std::size_t Size>
  explicit CopyEnd(std::span<T, Size> values)
      : resolve([values](Space) { return packed_site(std::as_bytes(values)); }), element(element_type<T>) {}

  template <class T>
  explicit CopyEnd(const Param<std::span<T>>& values)
      : resolve([values](Space) { return packed_site(std::as_bytes(values.get())); }),
        element(element_type<T>),
        param(values.state()) {}

  std::function<CopySite(Space)> resolve;
  const void* element = nullptr;
  std::shared_ptr<const ParamState> param{};
  std::optional<RawSlice> resource{};
  std::optional<ArraySlice> array{};
  /// For messages, where there is no resource.
  std::string name{};
  /// It has no meaning on the host executor.
  bool needs_cuda = false;
};

}  // namespace detail

/// What `copy` reads: a buffer, slice, image, array or part of one, pitched memory, a symbol, or a range of host
/// or device memory that outlives the copy.
class CopySource {
 public:
  template <class Source>
    requires std::constructible_from<detail::CopyEnd, const Source&>
  CopySource(const Source& source) : end_(source) {}
  template <detail::HostRange Range>
    requires(!std::constructible_from<detail::CopyEnd, Range>)
  CopySource(Range&& range) : end_(std::span(range)) {}

  [[nodiscard]] const detail::CopyEnd& end() const { return end_; }

 private:
  detail::CopyEnd end_;
};

/// What `copy` writes: the same, unless it is const.
class CopyDestination {
 public:
  template <class T, int Rank>
    requires(!std::is_const_v<T>)
  CopyDestination(const Slice<T, Rank>& slice) : end_(slice) {}
  template <class T>
    requires(!std::is_const_v<T>)
  CopyDestination(const Param<std::span<T>>& values) : end_(values) {}
  template <detail::HostRange Range>
    requires std::ranges::output_range<Range, std::ranges::range_value_t<Range>>
  CopyDestination(Range&& range) : end_(std::span(range)) {}
  CopyDestination(const Image& image) : end_(image) {}
  CopyDestination(const ArraySlice& slice) : end_(slice) {}
  CopyDestination(const Array& array) : end_(ArraySlice(array)) {}
  CopyDestination(const Pitched& pitched) : end_(pitched) {}
  CopyDestination(const Symbol& symbol) : end_(symbol) {}

  [[nodiscard]] const detail::CopyEnd& end() const { return end_; }

 private:
  detail::CopyEnd end_;
};

}  // namespace cugfx
