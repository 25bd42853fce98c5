#pragma once

#include <vector_types.h>

#include <cugfx/detail/raw_slice.hpp>

namespace cugfx {

/// The launch configuration of a plain kernel. A grid with no blocks skips the pass.
struct Launch {
  dim3 grid{1, 1, 1};
  dim3 block{1, 1, 1};
  std::size_t shared_bytes = 0;
};

/// How much work a pass has: a fixed extent, or that of a buffer, slice or image at the time of each run.
class Domain {
 public:
  Domain(Extent extent) : extent_(extent) {}
  Domain(std::integral auto count) : extent_(count) {}
  Domain(const Handle& whole) : follows_(whole.resource()) {}
  Domain(const detail::RawSlice& slice) : follows_(slice) {}

  [[nodiscard]] Extent extent() const { return follows_ ? follows_.extent() : extent_; }
  /// For cugfx's own layers; null for a fixed extent.
  [[nodiscard]] const Handle& followed() const { return follows_; }

 private:
  Extent extent_;
  detail::RawSlice follows_;
};

/// A launch with enough blocks for one thread an element, however the domain is resized.
struct Cover {
  Domain domain;
  dim3 block{256, 1, 1};
  std::size_t shared_bytes = 0;
};

}  // namespace cugfx
