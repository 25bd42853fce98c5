// The untyped parts of passes that run the user's code.

#include <algorithm>
#include <bit>
#include <limits>

#include <cugfx/commands.hpp>

#include "fail.hpp"
#include "image_passes.hpp"
#include "resource.hpp"

namespace cugfx::detail {

namespace {

/// Blocks are as narrow as the rows are. Their bands of rows, through all slices, are spread over y and z of the
/// grid, since either alone is short.
Launch launch_over_rows(Extent extent, int rank, std::string_view name) {
  if (extent.empty()) return {.grid = 0};
  if (rank == 2 && extent.depth > 1) fail(ErrorCode::invalid_argument, name, extent, " is 3D; pass it as a Volume");
  constexpr std::size_t longest_side = std::numeric_limits<int>::max();
  constexpr std::size_t longest_grid = 65535;
  const std::size_t columns = std::bit_ceil(std::min<std::size_t>(extent.width, 32));
  const std::size_t bands = ceil_div(extent.height, threads_per_block / columns) * extent.depth;
  if (std::max({extent.width, extent.height, extent.depth, bands}) > longest_side) {
    fail(ErrorCode::too_large, name, extent, " is more than one launch can cover");
  }
  const std::size_t layers = ceil_div(bands, longest_grid);
  const auto triple = [](std::size_t x, std::size_t y, std::size_t z) {
    return dim3(static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z));
  };
  return {triple(ceil_div(extent.width, columns), ceil_div(bands, layers), layers),
          triple(columns, threads_per_block / columns, 1)};
}

struct StoreRun {
  int3 first;
  std::span<const float4> colors;

  __host__ __device__ __forceinline__ void operator()([[maybe_unused]] const SurfaceView& surface) const {
#ifndef __CUDA_ARCH__
    const Format format = surface.format;
    std::byte* out = host_texel(surface, first.x, first.y, first.z);
    for (const float4& color : colors) {
      const Texel texel = encode(format, color);
      std::memcpy(out, &texel, texel_size(format));
      out += texel_size(format);
    }
#endif
  }
};

}  // namespace

std::shared_ptr<PassData> make_covering_pass(std::string name, const Domain& domain, Launch shape, Extent tile) {
  auto pass = std::make_shared<PassData>();
  pass->name = std::move(name);
  pass->domain = domain;
  if (domain.param()) pass->params.push_back(domain.param());
  pass->launch = [=](const PassData& self) {
    const Extent extent = domain.extent();
    const auto blocks = [&](std::size_t length, std::size_t step) {
      const std::size_t count = ceil_div(length, step);
      if (std::cmp_greater(count, std::numeric_limits<int>::max())) {
        fail(ErrorCode::too_large, self.name, extent, " is more than one launch can cover");
      }
      return static_cast<unsigned>(count);
    };
    Launch launch = shape;
    launch.grid = {blocks(extent.width, tile.width), blocks(extent.height, tile.height),
                   blocks(extent.depth, tile.depth)};
    return launch;
  };
  return pass;
}

Argument stored_argument(std::shared_ptr<const void> object, std::size_t size, std::size_t alignment,
                         std::string_view opaque) {
  return {.size = size,
          .alignment = alignment,
          .write = [object = std::move(object), size](Space, void* out) { std::memcpy(out, object.get(), size); },
          .opaque = opaque};
}

std::shared_ptr<PassData> make_kernel_pass(const Param<Launch>& launch) {
  auto pass = std::make_shared<PassData>();
  pass->name = "kernel";
  pass->launch = [launch](const PassData&) { return launch.get(); };
  pass->params.push_back(launch.state());
  return pass;
}

std::shared_ptr<PassData> make_kernel_pass(const Cover& cover) {
  const Extent block{cover.block.x, cover.block.y, cover.block.z};
  if (block.empty()) fail(ErrorCode::invalid_argument, "kernel", "a block of ", block, " has no threads");
  return make_covering_pass("kernel", cover.domain, {.block = cover.block, .shared_bytes = cover.shared_bytes}, block);
}

std::shared_ptr<PassData> make_each_pass(const Domain& domain, int rank) {
  auto pass = make_covering_pass("for_each", domain, {.block = threads_per_block}, threads_per_block);
  if (rank > 1)
    pass->launch = [domain, rank](const PassData& self) { return launch_over_rows(domain.extent(), rank, self.name); };
  pass->kind = PassKind::own_kernel;
  pass->add(produced_argument<Extent>([domain](Space) { return domain.extent(); }));
  return pass;
}

std::shared_ptr<PassData> make_pixel_pass(const Image& image, int rank) {
  auto pass =
      make_covering_pass(rank == 2 ? "for_each_pixel" : "for_each_texel", image,
                         {.block = dim3(pixel_lanes, pixel_tile_height)}, {pixel_tile_width, pixel_tile_height});
  pass->kind = PassKind::own_kernel;
  Argument target = produced_argument<PixelTarget>([surface = image.surface(), rank](Space space) {
    const SurfaceView view = surface.resolve(space);
    if (rank == 2 && view.depth > 1) {
      fail(ErrorCode::invalid_argument, surface.name(), "it has ", view.depth,
           " slices; pass one slice(z), or use for_each_texel");
    }
    return PixelTarget(view);
  });
  target.use = {RawSlice(image), Effect::overwrite};
  pass->add(std::move(target));
  return pass;
}

void store_on_host(const SurfaceView& surface, int3 first, std::span<const float4> colors) {
  const StoreRun store{first, colors};
  if (!with_common_format(surface, store)) store(surface);
}

void require_host_memory(const PassData& pass) {
  for (const Use& use : pass.uses) {
    const Resource& resource = *use.target.resource();
    if (!resource.origin().device() || resource.origin().memory() != Memory::device) continue;
    fail(ErrorCode::unreachable_memory, resource.name(),
         "a host call cannot touch device memory; use a pinned or unified buffer");
  }
}

}  // namespace cugfx::detail
