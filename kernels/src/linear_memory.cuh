#pragma once

// What the passes between images and linear memory share.

#include <cugfx/internal/fail.hpp>
#include <cugfx/kernels.hpp>

namespace cugfx::kernels {

__host__ __device__ constexpr std::size_t size_of(Element element) {
  if (element == Element::float32) return 4;
  return element == Element::uint8 ? 1 : 2;
}

/// Linear memory as a kernel reads and writes it.
struct Elements {
  std::byte* data;
  Element element;

  template <class T>
  [[nodiscard]] __host__ __device__ T& at(std::size_t index) const {
    return reinterpret_cast<T*>(data)[index];
  }
};

/// Throws unless the memory has at least this many elements.
using RequireCount = std::function<void(double count)>;

/// An argument that is worked out from the memory and the image's size each time that its pass is bound.
template <bool Writable, class Layout>
struct LaidOut {
  LinearMemory<Writable> memory;
  detail::RawSlice image;
  std::function<Layout(Elements, Extent, const RequireCount&)> make;
};

/// The core finds this overload by argument-dependent lookup, beside those for its own kinds of argument.
template <class Target, bool Writable>
detail::Argument make_argument(const LaidOut<Writable, Target>& source) {
  const detail::RawSlice& slice = source.memory.slice();
  detail::Argument argument = detail::produced_argument<Target>([source](detail::Space space) {
    const auto& [memory, image, make] = source;
    const std::size_t size = size_of(memory.element());
    const detail::Region region = memory.slice() ? memory.slice().resolve(space)
                                                 : detail::Region{const_cast<std::byte*>(memory.foreign().data()),
                                                                  memory.foreign().size() / size};
    const auto need = [&](double count) {
      if (count <= static_cast<double>(region.extent.width)) return;
      detail::fail(ErrorCode::out_of_range, source.memory.slice() ? source.memory.slice().name() : "linear memory",
                   "it has ", region.extent.width, " elements, too few for the ", source.image.extent(), " of '",
                   source.image.name(), "' in this layout");
    };
    return make(Elements{region.data, memory.element()}, image.extent(), std::cref(need));
  });
  if (slice) {
    argument.use = {slice, Writable ? detail::Effect::write : detail::Effect::read};
  } else {
    argument.opaque = "a raw pointer";
  }
  return argument;
}

/// Returns the given pitch or, if that is 0, the packed one. It throws if rows or planes would overlap.
inline std::size_t pitch_or(std::size_t given, std::size_t packed, std::string_view what) {
  if (given != 0 && given < packed) {
    detail::fail(ErrorCode::invalid_argument, "layout", "its ", what, " is ", given, " elements, but at least ", packed,
                 " are needed");
  }
  return given != 0 ? given : packed;
}

}  // namespace cugfx::kernels
