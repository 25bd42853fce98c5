#pragma once

// The argument of a pass that makes one image from another.

#include <numeric>

#include <cugfx/internal/fail.hpp>
#include <cugfx/kernels.hpp>

namespace cugfx::kernels {

/// The ratio of the source's size to the destination's on one axis, in lowest terms.
struct Ratio {
  Ratio(std::size_t source, std::size_t destination) {
    const std::size_t common = std::max<std::size_t>(std::gcd(source, destination), 1);
    from = static_cast<int>(source / common);
    to = static_cast<int>(destination / common);
  }

  int from;
  int to;
};

/// The source as a kernel gets it.
struct SourceImage {
  ConstSurfaceView texels;
  Ratio across;
  Ratio down;
};

/// Says on which axes the two images may differ in size. Only with `none` may a pass work in place.
enum class Stretch : std::uint8_t { none, flat, any };

struct ImagePair {
  detail::RawSlice destination;
  SurfaceArg source;
  Stretch stretch;

  [[nodiscard]] SourceImage resolve(detail::Space space) const {
    const SurfaceView texels = source.resolve(space);
    const Extent from{texels.width, texels.height, texels.depth};
    const Extent to = destination.extent();
    if (stretch == Stretch::none ? from != to : stretch == Stretch::flat && from.depth != to.depth)
      detail::fail(ErrorCode::invalid_argument, destination.name(), "it is ", to, ", but '", source.name(), "' is ",
                   from);
    const auto [level, slice] = source.part();
    if (stretch != Stretch::none && source.resource() == destination.resource() &&
        level.value_or(0) == destination.part().level.value_or(0) &&
        slice.value_or(0) == destination.part().slice.value_or(0)) {
      detail::fail(ErrorCode::invalid_argument, source.name(), "it cannot be both sides of this pass");
    }
    return {texels, {from.width, to.width}, {from.height, to.height}};
  }
};

/// The core finds this overload by argument-dependent lookup, beside those for its own kinds of argument.
template <class Target>
detail::Argument make_argument(const ImagePair& pair) {
  detail::Argument argument =
      detail::produced_argument<Target>([pair](detail::Space space) { return pair.resolve(space); });
  argument.use = {detail::RawSlice(pair.source), detail::Effect::read};
  return argument;
}

}  // namespace cugfx::kernels
