#pragma once

// One call from host values to each kind of CUDA memory. Rows are tightly packed. A call that takes a range waits for
// its copy, so it needs no stream.

#include <cugfx/commands.hpp>
#include <cugfx/surface.hpp>
#include <cugfx/texture.hpp>

namespace cugfx {

namespace detail {

template <class Range>
using ElementOf = std::ranges::range_value_t<Range>;

/// The range itself if it is contiguous, and otherwise a copy that is.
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

template <std::ranges::forward_range Range>
[[nodiscard]] auto make_buffer(const Range& range, const BufferOptions& options = {}) {
  return make_buffer<1>(range, std::ranges::distance(range), options);
}

template <std::ranges::forward_range Range>
[[nodiscard]] auto make_unified_buffer(const Range& range, const std::string& name = "unified buffer") {
  return make_buffer(range, {.name = name, .memory = Memory::unified});
}

/// 2D with an extent, and 1D without. The texel type follows from the range's element type.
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

template <std::ranges::forward_range Range>
[[nodiscard]] Texture make_texture(const Range& range, std::optional<Extent> extent = {}, const Sampler& sampler = {}) {
  return Texture(make_array(range, extent), sampler);
}

template <std::ranges::forward_range Range>
[[nodiscard]] Surface make_surface(const Range& range, std::optional<Extent> extent = {}) {
  return Surface(make_array(range, extent));
}

}  // namespace cugfx
