// Fills and copies of linear memory.

#include <algorithm>

#include <cugfx/detail/arguments.hpp>

#include "fail.hpp"
#include "memory_passes.hpp"
#include "ordering.hpp"
#include "resource.hpp"
#include "row_kernels.cuh"
#include "transfer.hpp"

namespace cugfx::detail {

namespace {

/// Calls `piece(y, z, offset, length)` for pieces that cover the rows. Each starts at a multiple of `period`.
template <class Piece>
void for_each_piece_on_host(const Tiling& work, std::size_t period, const Piece& piece) {
  const std::size_t length = period * ((65536 + period - 1) / period);
  const std::size_t across = (work.row_bytes + length - 1) / length;
  const std::size_t cost = std::min(length, work.row_bytes) / 64;
  parallel_for(across * work.rows * work.slices, cost + 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      const std::size_t row = index / across;
      const std::size_t offset = index % across * length;
      piece(row % work.rows, row / work.rows, offset, std::min(length, work.row_bytes - offset));
    }
  });
}

void copy_rows_on_host(const Tiling& work) {
  for_each_piece_on_host(work, 1, [&](std::size_t y, std::size_t z, std::size_t offset, std::size_t length) {
    std::memcpy(work.destination.row(y, z) + offset, work.source.row(y, z) + offset, length);
  });
}

void fill_rows_on_host(const Tiling& work, const Pattern& pattern) {
  for_each_piece_on_host(work, pattern.period,
                         [&](std::size_t y, std::size_t z, std::size_t offset, std::size_t length) {
                           std::byte* out = work.destination.row(y, z) + offset;
                           std::memcpy(out, pattern.bytes, pattern.period);
                           for (std::size_t done = pattern.period; done < length; done *= 2) {
                             std::memcpy(out + done, out, std::min(done, length - done));
                           }
                         });
}

/// A slice's layout without its memory, which is enough to size a launch: allocations are aligned to words.
Region layout_of(const RawSlice& slice) {
  const Description& description = slice.resource()->description();
  Region region = region_of(nullptr, description, {{}, slice.extent()});
  const Offset at = slice.box() ? slice.box()->offset : Offset{};
  region.data = bits_as<std::byte*>((at.x + (at.y * region.pitch) + (at.z * region.slice_pitch)) * region.element_size);
  return region;
}

std::shared_ptr<PassData> make_row_pass(const RawSlice& destination, const RawSlice& source) {
  auto pass = std::make_shared<PassData>();
  pass->own_kernel = true;
  pass->launch = [=](const PassData&) {
    require_same_extent(destination, source);
    return tile(layout_of(destination), layout_of(source)).launch();
  };
  pass->add(
      produced_argument<Tiling>([=](Space space) { return tile(destination.resolve(space), source.resolve(space)); }));
  pass->uses.push_back({destination, Effect::overwrite});
  return pass;
}

}  // namespace

void require_same_extent(const RawSlice& destination, const RawSlice& source) {
  if (destination.extent() == source.extent()) return;
  fail(ErrorCode::invalid_argument, destination.name(), "cannot copy ", source.extent(), " elements of '",
       source.name(), "' into ", destination.extent());
}

void copy_on_host(const Region& destination, const Region& source) { copy_rows_on_host(tile(destination, source)); }

void copy_now(const Region& destination, const Region& source, Space space, cudaStream_t stream) {
  Tiling work = tile(destination, source);
  if (space == Space::host) {
    copy_rows_on_host(work);
    return;
  }
  void* arguments = &work;
  check(cudaLaunchKernel(copy_rows, work.launch().grid, work.launch().block, &arguments, 0, stream), "copy memory");
}

std::shared_ptr<PassData> make_fill_pass(const RawSlice& destination, std::shared_ptr<const ParamState> value) {
  auto pass = make_row_pass(destination, destination);
  pass->name = "fill";
  pass->kernel = reinterpret_cast<const void*>(fill_rows);
  Argument pattern = produced_argument<Pattern>([element = value.get()](Space) {
    Pattern repeated{.period = static_cast<unsigned>(element->size)};
    for (std::size_t i = 0; i < element->size + word_bytes; ++i) {
      repeated.bytes[i] = static_cast<const unsigned char*>(element->bytes)[i % element->size];
    }
    return repeated;
  });
  pattern.param = std::move(value);
  pass->add(std::move(pattern));
  pass->host = [](void* const* arguments) {
    fill_rows_on_host(argument_at<Tiling>(arguments, 0), argument_at<Pattern>(arguments, 1));
  };
  return pass;
}

std::shared_ptr<PassData> make_copy_pass(const RawSlice& destination, const RawSlice& source) {
  require_same_extent(destination, source);
  const auto box_of = [](const RawSlice& slice) { return slice.box().value_or(everything); };
  if (destination.resource() == source.resource() && box_of(destination).overlaps(box_of(source))) {
    fail(ErrorCode::invalid_argument, destination.name(), "the two sides of a copy overlap");
  }
  auto pass = make_row_pass(destination, source);
  pass->name = "copy";
  pass->kernel = reinterpret_cast<const void*>(copy_rows);
  pass->uses.push_back({source, Effect::read});
  pass->host = [](void* const* arguments) { copy_rows_on_host(argument_at<Tiling>(arguments, 0)); };
  return pass;
}

}  // namespace cugfx::detail
