#include <algorithm>
#include <array>

#include <cugfx/detail/raw_slice.hpp>

#include "fail.hpp"
#include "memory_passes.hpp"
#include "resource.hpp"
#include "transfer.hpp"

namespace cugfx::detail {

std::shared_ptr<Resource> make_buffer(std::shared_ptr<Origin> origin, const BufferShape& shape, std::string name,
                                      Access access) {
  return std::make_shared<Resource>(Description{.name = std::move(name),
                                                .extent = shape.extent,
                                                .rank = shape.rank,
                                                .element_size = shape.element_size,
                                                .access = access},
                                    std::move(origin));
}

Extent RawSlice::extent() const { return box_ ? box_->extent : resource()->description().extent; }

Region RawSlice::resolve(Space space) const {
  const Box box = checked_box(*this);
  const Resource& buffer = *resource();
  if (box.extent.empty()) return {.extent = box.extent, .element_size = buffer.description().element_size};
  return region_of(buffer.storage_in(space).address(space), buffer.description(), box);
}

RawSlice RawSlice::narrowed(const Box& box) const {
  if (!Box{{}, extent()}.contains(box)) {
    fail(ErrorCode::out_of_range, name(), "the slice ", box, " lies outside the extent ", extent());
  }
  const Offset base = box_ ? box_->offset : Offset{};
  return RawSlice(resource(), Box{{base.x + box.offset.x, base.y + box.offset.y, base.z + box.offset.z}, box.extent});
}

Region RawSlice::resolve_unshared() const {
  const Origin& origin = resource()->origin();
  if (origin.shared()) fail(ErrorCode::not_mapped, name(), "graphics owns it; take its view from the context's map");
  return resolve(origin.home());
}

void RawSlice::upload_elements(const void* source, std::size_t count) const {
  if (count != size()) fail(ErrorCode::invalid_argument, name(), "it has ", size(), " elements, not ", count);
  upload(*this, Access::read_write, source);
}

void RawSlice::download_elements(void* destination) const { download(*this, destination); }

void RawSlice::resize_keeping_contents(Extent extent) {
  Resource& buffer = *resource();
  const Extent old = buffer.description().extent;
  if (extent == old) return;
  buffer.require_unmapped();
  Resource resized(buffer.description().resized(extent), buffer.shared_origin());
  const Box kept{
      {}, {std::min(old.width, extent.width), std::min(old.height, extent.height), std::min(old.depth, extent.depth)}};
  if (!kept.extent.empty()) {
    buffer.origin().work_directly(std::array{&buffer, &resized}, Access::read_write,
                                  [&](Space space, cudaStream_t stream) {
                                    const auto region = [&](const Resource& of) {
                                      return region_of(of.storage().address(space), of.description(), kept);
                                    };
                                    copy_now(region(resized), region(buffer), space, stream);
                                  });
  }
  buffer.take_memory_of(resized);
}

}  // namespace cugfx::detail
