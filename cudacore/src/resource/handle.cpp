#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx {

namespace {

/// Narrows one part of an image by another. Within a single level or slice, the only valid index is 0.
detail::ImagePart part_within(const detail::ImagePart& outer, const detail::ImagePart& inner, std::string_view name) {
  const auto within = [&](std::optional<int> whole, std::optional<int> part, std::string_view noun) {
    if (whole && part.value_or(0) != 0)
      detail::fail(ErrorCode::out_of_range, name, "this part of it is ", noun, ' ', *whole, " alone, so it has no ",
                   noun, ' ', *part);
    return whole ? whole : part;
  };
  return {within(outer.level, inner.level, "level"), within(outer.slice, inner.slice, "slice")};
}

}  // namespace

const std::shared_ptr<detail::Resource>& Handle::resource() const {
  if (selection_) return selection_->resource;
  if (!resource_) detail::fail(ErrorCode::invalid_argument, {}, "the buffer or image is null or was moved from");
  return resource_;
}

void Handle::select(std::shared_ptr<detail::Resource> resource, std::optional<Box> box, detail::ImagePart part) {
  if (!selection_) selection_ = std::make_shared<detail::Selection>();
  selection_->resource = std::move(resource);
  selection_->box = box;
  selection_->part = part;
  selection_->mark_changed();
}

detail::ImagePart Handle::part() const { return selection_ ? part_within(selection_->part, part_, name()) : part_; }

void Handle::narrow_to(detail::ImagePart part) { part_ = part_within(part_, part, name()); }

const std::string& Handle::name() const { return resource()->name(); }

std::uint64_t Handle::generation() const { return resource()->version(); }

}  // namespace cugfx
