#pragma once

#include <cstdint>

namespace cugfx::detail {

/// Something that a bound graph watches, so that it refreshes only the passes that a change affects.
class Versioned {
 public:
  [[nodiscard]] std::uint64_t version() const { return version_; }
  void mark_changed() { ++version_; }

 private:
  std::uint64_t version_ = 1;
};

}  // namespace cugfx::detail
