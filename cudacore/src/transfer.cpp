#include "transfer.hpp"

#include <array>

#include "fail.hpp"
#include "memory_passes.hpp"
#include "resource.hpp"

namespace cugfx::detail {

namespace {

Region packed(const void* host, const TransferSite& site) {
  const Extent& extent = site.box.extent;
  return {static_cast<std::byte*>(const_cast<void*>(host)), extent, site.description.element_size, extent.width,
          extent.width * extent.height};
}

Region stored(const TransferSite& site) {
  return region_of(site.storage.address(site.space), site.description, site.box);
}

bool is_array(const TransferSite& site) { return site.space == Space::cuda && site.description.format; }

void copy_linear(const TransferSite& site, const Region& destination, const Region& source) {
  if (site.space == Space::host) {
    copy_on_host(destination, source);
    return;
  }
  const std::size_t size = source.element_size;
  const std::size_t row_bytes = source.extent.width * size;
  // A 2D copy has a limit on its pitch that one long row would pass.
  check(source.extent.height == 1
            ? cudaMemcpyAsync(destination.data, source.data, row_bytes, cudaMemcpyDefault, site.stream)
            : cudaMemcpy2DAsync(destination.data, destination.pitch * size, source.data, source.pitch * size, row_bytes,
                                source.extent.height, cudaMemcpyDefault, site.stream),
        "copy between host and device", site.description.name);
}

void transfer(const RawSlice& slice, Access access, const std::function<void(const TransferSite&)>& copy) {
  Resource& resource = *slice.resource();
  resource.require_access(access);
  const Box box = checked_box(slice);
  if (box.extent.empty()) return;
  resource.origin().work_directly(std::array{&resource}, access, [&](Space space, cudaStream_t stream) {
    copy({resource.storage(), resource.description(), space, stream, box});
  });
}

}  // namespace

void upload(const RawSlice& slice, Access access, const void* source) {
  transfer(slice, access, [source](const TransferSite& site) { copy_from_host(site, source); });
}

void download(const RawSlice& slice, void* destination) {
  transfer(slice, Access::read_only, [destination](const TransferSite& site) { copy_to_host(site, destination); });
}

Box checked_box(const RawSlice& slice) {
  const Box whole{{}, slice.resource()->description().extent};
  const Box box = slice.box().value_or(whole);
  if (!whole.contains(box)) {
    fail(ErrorCode::out_of_range, slice.name(), "the slice ", box, " lies outside its extent, now ", whole.extent);
  }
  return box;
}

Region region_of(std::byte* base, const Description& description, const Box& box) {
  const std::size_t pitch = description.pitch();
  const std::size_t slice_pitch = pitch * description.extent.height;
  const std::size_t first = box.offset.x + (box.offset.y * pitch) + (box.offset.z * slice_pitch);
  return {base + (first * description.element_size), box.extent, description.element_size, pitch, slice_pitch};
}

void copy_from_host(const TransferSite& site, const void* source) {
  if (!is_array(site)) {
    copy_linear(site, stored(site), packed(source, site));
    return;
  }
  const std::size_t row_bytes = site.box.extent.width * site.description.element_size;
  check(cudaMemcpy2DToArrayAsync(site.storage.array(), 0, 0, source, row_bytes, row_bytes, site.box.extent.height,
                                 cudaMemcpyHostToDevice, site.stream),
        "copy texels to the device", site.description.name);
}

void copy_to_host(const TransferSite& site, void* destination) {
  if (!is_array(site)) {
    copy_linear(site, packed(destination, site), stored(site));
    return;
  }
  const std::size_t row_bytes = site.box.extent.width * site.description.element_size;
  check(cudaMemcpy2DFromArrayAsync(destination, row_bytes, site.storage.array(), 0, 0, row_bytes,
                                   site.box.extent.height, cudaMemcpyDeviceToHost, site.stream),
        "copy texels to the host", site.description.name);
}

}  // namespace cugfx::detail
