#include "routes/host_copies.hpp"

#include <bit>

#include <cugfx/internal/cuda_support.hpp>

#include "routes/stage.hpp"

namespace cugfx::vk {

using detail::Patch;
using detail::Toward;

namespace {

constexpr std::size_t smallest_staging = 4096;
constexpr std::size_t most_idle_bytes = std::size_t{256} << 20U;

}  // namespace

RangeKind kind_of(std::span<const std::byte> range) {
  const cudaMemoryType type = detail::memory_type_at(range.data());
  if (type == cudaMemoryTypeUnregistered) return RangeKind::pageable;
  return type == cudaMemoryTypeHost ? RangeKind::pinned : RangeKind::device;
}

bool HostCopies::can_copy(const detail::Resource& resource, Toward toward) {
  // Vulkan leaves the spare bits of depth undefined, and a compute queue cannot copy depth at all.
  const std::optional<Format> format = resource.description().format;
  return !(format && format_info(*format).has_depth()) &&
         object_of(storage_of(resource))
             .has_usage(toward == Toward::image ? VK_IMAGE_USAGE_TRANSFER_DST_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
}

void HostCopies::record_upload(VkCommandBuffer commands, const Patch& patch, std::span<const std::byte> bytes) {
  const Staging staging = take(patch.bytes, patch.slice.name());
  std::ranges::copy(bytes, staging.buffer->mapped());
  record(commands, patch, staging.buffer->buffer(), Toward::image);
}

Staging HostCopies::record_download(VkCommandBuffer commands, const Patch& patch) {
  Staging staging = take(patch.bytes, patch.slice.name());
  record(commands, patch, staging.buffer->buffer(), Toward::linear);
  return staging;
}

Staging HostCopies::take(std::size_t bytes, std::string_view name) {
  const std::size_t size = std::min<std::size_t>(std::bit_ceil(std::max(bytes, smallest_staging)),
                                                 detail::round_up(bytes, largest_host_copy));
  const auto is_idle = [this](const Entry& entry) {
    return entry.lease.use_count() == 1 && queue_.reached(entry.last_use);
  };
  auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.size == size && is_idle(entry); });
  if (found == entries_.end()) {
    std::size_t idle_bytes = 0;
    std::erase_if(entries_,
                  [&](const Entry& entry) { return is_idle(entry) && (idle_bytes += entry.size) > most_idle_bytes; });
    found = entries_.insert(entries_.end(), {std::make_unique<Object>(api_, size, name), size});
  }
  found->last_use = queue_.next_value();
  return {found->buffer.get(), found->lease};
}

void HostCopies::record(VkCommandBuffer commands, const Patch& patch, VkBuffer linear, Toward toward) {
  const detail::Resource& resource = *patch.slice.resource();
  const Object& object = object_of(storage_of(resource));
  if (resource.description().format) {
    record_copy(api_, commands, object, resource.description().kind == ArrayKind::volume,
                {patch.slice.part().level.value_or(0), patch.box}, linear, toward);
    return;
  }
  const detail::Region region = patch.slice.region_in(nullptr);
  const std::size_t row_bytes = region.extent.width * region.element_size;
  const bool uploads = toward == Toward::image;
  rows_.clear();
  for (std::size_t row = 0; row * row_bytes < patch.bytes; ++row) {
    const std::size_t elements =
        (row % region.extent.height * region.pitch) + (row / region.extent.height * region.slice_pitch);
    const std::size_t offset = std::bit_cast<std::size_t>(region.data) + (elements * region.element_size);
    const VkBufferCopy next{uploads ? row * row_bytes : offset, uploads ? offset : row * row_bytes, row_bytes};
    if (!rows_.empty() && rows_.back().srcOffset + rows_.back().size == next.srcOffset &&
        rows_.back().dstOffset + rows_.back().size == next.dstOffset) {
      rows_.back().size += row_bytes;
    } else {
      rows_.push_back(next);
    }
  }
  api_.CmdCopyBuffer(commands, uploads ? linear : object.buffer(), uploads ? object.buffer() : linear,
                     static_cast<std::uint32_t>(rows_.size()), rows_.data());
}

}  // namespace cugfx::vk
