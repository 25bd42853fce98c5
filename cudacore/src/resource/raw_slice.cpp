#include <cugfx/detail/raw_slice.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::detail {

namespace {

void require_inside(const Box& box, Extent extent, const RawSlice& slice) {
  if (Box{{}, extent}.contains(box)) return;
  fail(ErrorCode::out_of_range, slice.name(), "the slice ", box, " lies outside the extent ", extent);
}

Box shifted(const Box& box, Offset by) {
  return {{by.x + box.offset.x, by.y + box.offset.y, by.z + box.offset.z}, box.extent};
}

}  // namespace

std::optional<Box> RawSlice::box() const {
  const std::optional<Box> selected = selection() ? selection()->box : std::nullopt;
  if (!selected || !box_) return selected ? selected : box_;
  require_inside(*box_, selected->extent, *this);
  return shifted(*box_, selected->offset);
}

Extent RawSlice::present_extent() const {
  const Description& description = resource()->description();
  if (description.format) return box_of(description, part()).extent;
  const std::optional<Box> inside = box();
  return inside ? inside->extent : description.extent;
}

Box RawSlice::checked_box() const {
  const Description& description = resource()->description();
  if (description.format) return box_of(description, part());
  const Box inside = box().value_or(Box{{}, description.extent});
  require_inside(inside, description.extent, *this);
  return inside;
}

Region RawSlice::resolve(Space space) const {
  const Box part = checked_box();
  const Resource& buffer = *resource();
  if (part.extent.empty()) return {.extent = part.extent, .element_size = buffer.description().element_size};
  return buffer.description().region(buffer.storage_in(space).address(space), part);
}

RawSlice RawSlice::narrowed(const Box& box) const {
  require_inside(box, extent(), *this);
  RawSlice part = *this;
  part.box_ = shifted(box, box_ ? box_->offset : Offset{});
  return part;
}

Space RawSlice::own_space() const {
  const MemorySource& source = resource()->source();
  if (source.shared()) fail(ErrorCode::not_mapped, name(), "graphics owns it; take its view from the context's map");
  resource()->note_address_taken();
  return source.home();
}

BoundsReport* RawSlice::bounds_report() const { return &resource()->bounds_report(); }

}  // namespace cugfx::detail
