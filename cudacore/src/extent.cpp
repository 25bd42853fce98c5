#include <cugfx/extent.hpp>

#include "fail.hpp"

namespace cugfx {

namespace {

/// One axis of a box. The comparisons subtract, so they hold for lengths up to the largest size.
struct Interval {
  std::size_t start;
  std::size_t length;

  [[nodiscard]] bool overlaps(Interval other) const {
    return start <= other.start ? other.start - start < length : start - other.start < other.length;
  }
  [[nodiscard]] bool contains(Interval other) const {
    return start <= other.start && other.length <= length && other.start - start <= length - other.length;
  }
};

bool on_every_axis(const Box& a, const Box& b, bool (Interval::*holds)(Interval) const) {
  return (Interval{a.offset.x, a.extent.width}.*holds)({b.offset.x, b.extent.width}) &&
         (Interval{a.offset.y, a.extent.height}.*holds)({b.offset.y, b.extent.height}) &&
         (Interval{a.offset.z, a.extent.depth}.*holds)({b.offset.z, b.extent.depth});
}

}  // namespace

void detail::throw_negative_size(long long value) {
  fail(ErrorCode::invalid_argument, {}, "a size or offset is negative: ", value);
}

bool Box::overlaps(const Box& other) const {
  return !extent.empty() && !other.extent.empty() && on_every_axis(*this, other, &Interval::overlaps);
}

bool Box::contains(const Box& other) const { return on_every_axis(*this, other, &Interval::contains); }

std::string to_string(const Extent& extent) {
  if (extent.depth != 1) return detail::text(extent.width, 'x', extent.height, 'x', extent.depth);
  return detail::text(extent.width, 'x', extent.height);
}

std::string to_string(const Box& box) {
  return detail::text(box.extent, " at (", box.offset.x, ", ", box.offset.y, ", ", box.offset.z, ')');
}

}  // namespace cugfx
