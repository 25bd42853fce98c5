#pragma once

#include <vector_types.h>

#include <functional>

#include <cugfx/detail/raw_slice.hpp>
#include <cugfx/param.hpp>

namespace cugfx {

/// The launch configuration of a plain kernel. A grid with no blocks skips the pass.
struct Launch {
  dim3 grid{1, 1, 1};
  dim3 block{1, 1, 1};
  std::size_t shared_bytes = 0;
};

/// How much work a pass has: a count or extent, which may be a parameter, or the extent of a buffer, slice or
/// image at the time of each run.
class Domain {
 public:
  Domain(Extent extent) : extent_([extent] { return extent; }) {}
  Domain(std::integral auto count) : Domain(Extent(count)) {}
  template <std::convertible_to<Extent> Size>
  Domain(const Param<Size>& size) : param_(size.state()), extent_([size]() -> Extent { return size.get(); }) {}
  Domain(const Handle& whole) : Domain(detail::RawSlice(whole)) {}
  Domain(const detail::RawSlice& slice) : followed_(slice), extent_([slice] { return slice.extent(); }) {}

  [[nodiscard]] Extent extent() const { return extent_(); }

  /// For cugfx's own layers: what the extent depends on. Either may be null.
  [[nodiscard]] const Handle& followed() const { return followed_; }
  [[nodiscard]] const std::shared_ptr<const detail::ParamState>& param() const { return param_; }

 private:
  detail::RawSlice followed_;
  std::shared_ptr<const detail::ParamState> param_;
  std::function<Extent()> extent_;
};

/// A `for_each` domain of three dimensions.
struct Volume {
  Domain domain;
};

/// A launch with enough blocks for one thread an element, however the domain is resized.
struct Cover {
  Domain domain;
  dim3 block{256, 1, 1};
  std::size_t shared_bytes = 0;
};

}  // namespace cugfx
