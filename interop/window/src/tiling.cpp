#include "tiling.hpp"

#include <algorithm>
#include <cmath>

namespace cugfx::detail {

namespace {

Extent fitted(Extent picture, Extent room) {
  const auto ratio = [](std::size_t a, std::size_t b) { return static_cast<double>(a) / static_cast<double>(b); };
  const double zoom = std::min(ratio(room.width, picture.width), ratio(room.height, picture.height));
  const auto zoomed = [zoom](std::size_t side) { return std::max(std::lround(static_cast<double>(side) * zoom), 1L); };
  return {zoomed(picture.width), zoomed(picture.height)};
}

std::vector<Box> in_columns(std::size_t columns, Extent window, std::span<const Extent> pictures, std::size_t caption) {
  const std::size_t gap = pictures.size() > 1 ? 4 : 0;
  const Extent cell{window.width / columns, window.height / ((pictures.size() + columns - 1) / columns)};
  std::vector<Box> boxes(pictures.size(), Box{{}, {0, 0}});
  if (cell.width <= gap || cell.height <= gap + caption) return boxes;
  for (std::size_t index = 0; index < pictures.size(); ++index) {
    const Extent size = fitted(pictures[index], {cell.width - gap, cell.height - gap - caption});
    boxes[index] = {{(index % columns * cell.width) + ((cell.width - size.width) / 2),
                     (index / columns * cell.height) + ((cell.height + caption - size.height) / 2)},
                    size};
  }
  return boxes;
}

}  // namespace

std::vector<Box> tile(Extent window, std::span<const Extent> pictures, std::size_t caption) {
  std::vector<Box> best;
  std::size_t best_area = 0;
  for (std::size_t columns = 1; columns <= pictures.size(); ++columns) {
    std::vector<Box> boxes = in_columns(columns, window, pictures, caption);
    std::size_t area = 0;
    for (const Box& box : boxes) area += box.extent.count();
    if (area < best_area) continue;
    best_area = area;
    best = std::move(boxes);
  }
  return best;
}

}  // namespace cugfx::detail
