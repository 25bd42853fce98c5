#pragma once

#include <span>
#include <vector>

#include <cugfx/detail/raw_slice.hpp>

namespace cugfx {

/// A buffer or a part of one, as passes take it. It keeps the buffer alive and follows it to new memory.
template <class T, int Rank = 1>
class Slice : public detail::RawSlice {
  static_assert(Rank == 1 || Rank == 2);
  static_assert(std::is_trivially_copyable_v<T>, "buffer elements must be trivially copyable");

 public:
  using value_type = std::remove_const_t<T>;

  Slice() = default;
  explicit Slice(RawSlice raw) : RawSlice(std::move(raw)) {}

  /// Throws `out_of_range` unless the box lies inside this slice.
  [[nodiscard]] Slice slice(Offset offset, Extent size) const { return Slice(narrowed({offset, size})); }
  [[nodiscard]] Slice<const T, Rank> as_const() const { return Slice<const T, Rank>(RawSlice(*this)); }

  /// For your own launches; valid until a resize. Memory that graphics can reach needs `map` instead.
  [[nodiscard]] View<T, Rank> view() const { return View<T, Rank>(resolve_unshared()); }

  /// Copies tightly packed rows in, after the work already queued, and waits.
  void upload(std::span<const value_type> values) const
    requires(!std::is_const_v<T>)
  {
    upload_elements(values.data(), values.size());
  }

  /// Copies tightly packed rows out, after the work already queued, and waits.
  [[nodiscard]] std::vector<value_type> download() const {
    std::vector<value_type> values(size());
    download_elements(values.data());
    return values;
  }
};

}  // namespace cugfx
