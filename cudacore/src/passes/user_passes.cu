// The untyped parts of passes that run the user's code.

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include <cugfx/commands.hpp>
#include <cugfx/internal/description.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/passes.hpp>
#include <cugfx/internal/resource.hpp>

namespace cugfx::detail {

std::shared_ptr<PassData> make_covering_pass(std::string name, const Domain& domain, Launch shape, Extent tile) {
  auto pass = std::make_shared<PassData>();
  pass->name = std::move(name);
  pass->domain = domain;
  if (domain.param()) pass->params.push_back(domain.param());
  pass->launch = [=](const PassData& self) {
    Launch launch = shape;
    launch.grid = grid_over(domain.extent(), tile, self.name);
    return launch;
  };
  return pass;
}

namespace {

/// Narrow rows get narrow blocks, so that few threads are wasted. Each block covers a band of rows, and the bands of
/// all slices are spread over the grid's y and z, because either axis alone holds only 65535.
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

}  // namespace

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

void require_host_memory(const PassData& pass) {
  for (const Use& use : pass.uses) {
    const Resource& resource = *use.target.resource();
    if (!resource.source().device() || resource.source().memory() != Memory::device) continue;
    fail(ErrorCode::unreachable_memory, resource.name(),
         "a host call cannot touch device memory; use a pinned or unified buffer");
  }
}

}  // namespace cugfx::detail
