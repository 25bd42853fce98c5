#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <cugfx/extent.hpp>

namespace cugfx::detail {

inline constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();
inline constexpr Box everything{{}, {unbounded, unbounded, unbounded}};

struct Touch {
  const void* identity = nullptr;
  Box box = everything;
  bool writes = false;
};

using Footprint = std::vector<Touch>;
using Predecessors = std::vector<std::uint32_t>;

/// For each step, the fewest earlier steps that it must wait for, so that any two steps that touch the same
/// elements, one of them writing, run in their given order.
std::vector<Predecessors> order(std::span<const Footprint> steps);

}  // namespace cugfx::detail
