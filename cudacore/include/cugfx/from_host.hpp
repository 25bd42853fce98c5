#pragma once

// These functions each make one kind of CUDA memory on the current device, and fill it with values from the host. A
// range holds tightly packed rows. A function that takes a range waits for its copy to finish, so it needs no stream
// and the range may be destroyed as soon as it returns.

#include <cugfx/commands.hpp>
#include <cugfx/surface.hpp>
#include <cugfx/texture.hpp>

namespace cugfx {

namespace detail {

template <class Range>
using ElementOf = std::ranges::range_value_t<Range>;

/// Returns a span of the range if it is contiguous, and otherwise a contiguous copy of it.
template <std::ranges::forward_range Range>
auto contiguous(const Range& range) {
  if constexpr (std::ranges::contiguous_range<const Range>) {
    return std::span<const ElementOf<Range>>(range);
  } else {
    // A vector of bool would pack its bits.
    using Element = std::conditional_t<std::is_same_v<ElementOf<Range>, bool>, unsigned char, ElementOf<Range>>;
    std::vector<Element> copy;
    copy.reserve(static_cast<std::size_t>(std::ranges::distance(range)));
    for (const auto& value : range) copy.push_back(value);
    return copy;
  }
}

void require_count(Extent extent, std::size_t count, std::string_view name);

}  // namespace detail

template <class T>
[[nodiscard]] Value<T> make_value(const T& value, const BufferOptions& options = {}) {
  return Value<T>(1, value, options);
}

/// Makes a buffer with `Rank` dimensions. Throws `invalid_argument` unless the range has one value for each element.
template <int Rank, std::ranges::forward_range Range>
[[nodiscard]] auto make_buffer(const Range& range, Extent extent, const BufferOptions& options = {}) {
  using T = detail::ElementOf<Range>;
  const auto values = detail::contiguous(range);
  detail::require_count(extent, values.size(), options.name);
  Buffer<T, Rank> buffer(
      detail::make_empty_buffer(detail::cuda_source(options.memory), {Rank, sizeof(T)}, options.name));
  const auto upload = [&](const detail::RawSlice& all) {
    return detail::make_copy_pass(detail::CopyEnd(all), detail::CopyEnd(std::as_bytes(std::span(values))));
  };
  detail::resize_buffer(buffer.resource(), extent, detail::InitialValues{upload}, std::nullopt);
  return buffer;
}

/// Makes a 1D buffer that is as long as the range.
template <std::ranges::forward_range Range>
[[nodiscard]] auto make_buffer(const Range& range, const BufferOptions& options = {}) {
  return make_buffer<1>(range, std::ranges::distance(range), options);
}

template <std::ranges::forward_range Range>
[[nodiscard]] auto make_unified_buffer(const Range& range, const std::string& name = "unified buffer") {
  return make_buffer(range, {.name = name, .memory = Memory::unified});
}

/// Makes a 2D array if an extent is given, and a 1D array if not. The texel type follows from the range's element type.
template <std::ranges::forward_range Range>
[[nodiscard]] Array make_array(const Range& range, std::optional<Extent> extent = {}) {
  const auto values = detail::contiguous(range);
  const ArrayDesc desc{.kind = extent ? ArrayKind::plane : ArrayKind::line,
                       .extent = extent.value_or(values.size()),
                       .texel = TexelType::of<detail::ElementOf<Range>>()};
  detail::require_count(desc.extent, values.size(), desc.name);
  const Array array(desc);
  Immediate().copy(array, values);
  return array;
}

/// These two make an array as `make_array` does, and return a texture or a surface that owns it.
template <std::ranges::forward_range Range>
[[nodiscard]] Texture make_texture(const Range& range, std::optional<Extent> extent = {}, const Sampler& sampler = {}) {
  return Texture(make_array(range, extent), sampler);
}

template <std::ranges::forward_range Range>
[[nodiscard]] Surface make_surface(const Range& range, std::optional<Extent> extent = {}) {
  return Surface(make_array(range, extent));
}

}  // namespace cugfx
