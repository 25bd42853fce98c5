#pragma once

// The argument of a pass that makes one image from another.

#include <cugfx/kernels.hpp>

#include "fail.hpp"

namespace cugfx::kernels {

/// The source as a kernel gets it.
struct SourceImage {
  ConstSurfaceView texels;
  int destination_width;
  int destination_height;
};

struct ImagePair {
  detail::RawSlice destination;
  SurfaceArg source;
  /// Such a pass may work in place. Any other reads its neighbours, and must not.
  bool pixel_by_pixel;
};

/// Found by argument-dependent lookup, beside the core's own kinds of argument.
template <class Target>
detail::Argument make_argument(const ImagePair& pair) {
  detail::Argument argument = detail::produced_argument<Target>([pair](detail::Space space) {
    const SurfaceView texels = pair.source.resolve(space);
    const Extent from{texels.width, texels.height, texels.depth};
    const Extent to = pair.destination.extent();
    if (pair.pixel_by_pixel ? from != to : from.depth != to.depth) {
      detail::fail(ErrorCode::invalid_argument, pair.destination.name(), "it is ", to, ", but '", pair.source.name(),
                   "' is ", from);
    }
    const auto [level, slice] = pair.source.part();
    if (!pair.pixel_by_pixel && pair.source.resource() == pair.destination.resource() &&
        level.value_or(0) == pair.destination.part().level.value_or(0) &&
        slice.value_or(0) == pair.destination.part().slice.value_or(0)) {
      detail::fail(ErrorCode::invalid_argument, pair.source.name(), "it cannot be both sides of this pass");
    }
    return SourceImage{texels, static_cast<int>(to.width), static_cast<int>(to.height)};
  });
  argument.use = {detail::RawSlice(pair.source), detail::Effect::read};
  return argument;
}

}  // namespace cugfx::kernels
