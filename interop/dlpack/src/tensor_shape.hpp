#pragma once

// Finds the picture in a tensor's shape.

#include <cugfx/internal/tensor_converter.hpp>

namespace cugfx::detail {

struct TensorAxis {
  std::int64_t size = 1;
  std::int64_t step = 0;
};

struct PictureAxes {
  TensorAxis rows;
  TensorAxis columns;
  TensorAxis channels;
};

/// Where the shape allows two readings, one with the image's size wins. `image` may be null if `may_stretch` is set.
PictureAxes axes_of(const DLTensor& tensor, const TensorOptions& options, const Image* image, bool may_stretch);

}  // namespace cugfx::detail
