#pragma once

#include <vector>

#include <cugfx/detail/raw_slice.hpp>
#include <cugfx/param.hpp>

namespace cugfx {

/// A buffer or a part of one, as passes take it. It keeps the buffer alive and follows it to new memory.
template <class T, int Rank = 1>
class Slice : public detail::RawSlice {
  static_assert(Rank >= 0 && Rank <= 3);
  static_assert(std::is_trivially_destructible_v<T>, "buffer elements are copied as bytes, so they can own nothing");

 public:
  using value_type = std::remove_const_t<T>;

  Slice() = default;
  explicit Slice(RawSlice raw) : RawSlice(std::move(raw)) {}
  template <class Mutable>
    requires(std::is_same_v<const Mutable, T> && !std::is_const_v<Mutable>)
  Slice(const Slice<Mutable, Rank>& other) : RawSlice(static_cast<const RawSlice&>(other)) {}

  /// These throw `out_of_range` unless the part lies inside this slice.
  [[nodiscard]] Slice slice(Offset offset, Extent size) const { return Slice(narrowed({offset, size})); }
  [[nodiscard]] Slice<T, 0> element(Offset at) const { return Slice<T, 0>(narrowed({at, 1})); }
  [[nodiscard]] Slice<const T, Rank> as_const() const { return *this; }

  /// For your own launches; valid until a resize. Memory that graphics can reach needs `map` instead.
  [[nodiscard]] __host__ __device__ View<T, Rank> view() const { CUGFX_HOST_ONLY(typed_view<T, Rank>(own_space())); }

  /// Host values are tightly packed rows, and as many as the slice has.
  void upload(std::span<const value_type> values, OptionalStream stream = {}) const
    requires(!std::is_const_v<T>)
  {
    upload_bytes(std::as_bytes(values), stream);
  }
  void download(std::span<value_type> values, OptionalStream stream = {}) const {
    download_bytes(std::as_writable_bytes(values), stream);
  }
  [[nodiscard]] std::vector<value_type> download() const {
    // Unlike a vector of the elements, this needs no default constructor and is not special for bool.
    struct alignas(T) Bytes {
      std::byte bytes[sizeof(T)];
    };
    if constexpr (std::is_default_constructible_v<value_type> && !std::is_same_v<value_type, bool>) {
      std::vector<value_type> values(size());
      download(values);
      return values;
    } else {
      std::vector<Bytes> raw(size());
      download_bytes(std::as_writable_bytes(std::span(raw)), {});
      const auto* first = reinterpret_cast<const value_type*>(raw.data());
      return std::vector<value_type>(first, first + raw.size());
    }
  }

  [[nodiscard]] value_type get() const
    requires(Rank == 0)
  {
    return download().front();
  }
};

/// A slice that may be pointed elsewhere between runs, at any buffer of its type. Copies share the choice.
template <class T, int Rank>
class Param<Slice<T, Rank>> : public Slice<T, Rank> {
 public:
  explicit Param(const Slice<T, Rank>& initial) { set(initial); }

  void set(const Slice<T, Rank>& slice) { this->select(slice.resource(), slice.box()); }
};

}  // namespace cugfx
