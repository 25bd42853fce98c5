#include <limits>
#include <utility>

#include <cugfx/internal/description.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/passes.hpp>

namespace cugfx::detail {

dim3 grid_over(Extent extent, Extent tile, std::string_view name) {
  const auto blocks = [&](std::size_t length, std::size_t step) {
    const std::size_t count = ceil_div(length, step);
    if (std::cmp_greater(count, std::numeric_limits<int>::max()))
      fail(ErrorCode::too_large, name, extent, " is more than one launch can cover");
    return static_cast<unsigned>(count);
  };
  return {blocks(extent.width, tile.width), blocks(extent.height, tile.height), blocks(extent.depth, tile.depth)};
}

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

}  // namespace cugfx::detail
