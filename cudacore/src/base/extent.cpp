#include <cugfx/extent.hpp>
#include <cugfx/internal/fail.hpp>

namespace cugfx {

void detail::throw_negative_size(long long value) {
  fail(ErrorCode::invalid_argument, {}, "a size or offset is negative: ", value);
}

bool Box::overlaps(const Box& other) const {
  const auto meet = [](std::size_t start, std::size_t length, std::size_t other_start, std::size_t other_length) {
    return start <= other_start ? other_start - start < length : start - other_start < other_length;
  };
  return !extent.empty() && !other.extent.empty() && meet(offset.x, extent.width, other.offset.x, other.extent.width) &&
         meet(offset.y, extent.height, other.offset.y, other.extent.height) &&
         meet(offset.z, extent.depth, other.offset.z, other.extent.depth);
}

std::string to_string(const Extent& extent) {
  if (extent.depth != 1) return detail::text(extent.width, 'x', extent.height, 'x', extent.depth);
  return detail::text(extent.width, 'x', extent.height);
}

std::string to_string(const Box& box) {
  return detail::text(box.extent, " at (", box.offset.x, ", ", box.offset.y, ", ", box.offset.z, ')');
}

}  // namespace cugfx
