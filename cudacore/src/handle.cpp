#include "fail.hpp"
#include "resource.hpp"

namespace cugfx {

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

detail::ImagePart Handle::part() const {
  if (!selection_) return part_;
  return {part_.level ? part_.level : selection_->part.level, part_.slice ? part_.slice : selection_->part.slice};
}

const std::string& Handle::name() const { return resource()->name(); }

std::uint64_t Handle::generation() const { return resource()->version(); }

}  // namespace cugfx
