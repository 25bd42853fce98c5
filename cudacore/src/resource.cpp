#include "resource.hpp"

#include "fail.hpp"

namespace cugfx {

const std::shared_ptr<detail::Resource>& Handle::resource() const {
  if (!resource_) detail::fail(ErrorCode::invalid_argument, {}, "the buffer or image is null or was moved from");
  return resource_;
}

const std::string& Handle::name() const { return resource()->name(); }

std::uint64_t Handle::generation() const { return resource()->version(); }

namespace detail {

Resource::Resource(Description description, std::shared_ptr<Origin> origin)
    : description_(std::move(description)), origin_(std::move(origin)) {
  description_.validate();
  if (!empty()) allocation_ = origin_->allocate(description_);
}

Storage& Resource::storage() const {
  if (!allocation_) fail(ErrorCode::invalid_argument, name(), "it is empty, so it has no memory");
  if (!allocation_->storage) fail(ErrorCode::no_context, name(), "the context that shared it has been destroyed");
  return *allocation_->storage;
}

Storage& Resource::storage_in(Space space) const {
  if (!origin_->reaches(space)) {
    fail(ErrorCode::unreachable_memory, name(), "this executor cannot reach ", origin_->kind(),
         "; make it with the runner's working_buffer or working_image");
  }
  return storage();
}

void Resource::take_memory_of(Resource& other) {
  std::swap(description_.extent, other.description_.extent);
  std::swap(allocation_, other.allocation_);
  mark_changed();
}

void Resource::drop_memory() {
  if (allocation_) allocation_->dropped = true;
  allocation_.reset();
  description_.extent.width = 0;
  mark_changed();
}

void Resource::require_unmapped() const {
  if (mapped_) fail(ErrorCode::already_mapped, name(), "it is mapped; end that mapping first");
}

void Resource::require_access(Access wanted) const {
  const Access granted = description_.access;
  if (granted == Access::read_write || granted == wanted) return;
  // Whoever writes a write-discard resource may read back what they wrote.
  if (granted == Access::write_discard && wanted == Access::read_write) return;
  fail(ErrorCode::access_denied, name(), "it is shared as ", granted, ", so it cannot be ",
       wanted == Access::read_only ? "only read" : "written", "; share it as read_write");
}

}  // namespace detail
}  // namespace cugfx
