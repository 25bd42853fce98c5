#pragma once

// What the random frames compute. Each step depends on the old value, so a pass that is lost, repeated or out of order
// changes the result.

#include "support/stamps.cuh"

namespace cugfx::test {

struct Step {
  using plain_data = void;

  /// The last element is written late, so that a pass that starts too early finds the old one.
  __host__ __device__ unsigned operator()(std::size_t index, std::size_t count, unsigned old, unsigned input) const {
    if (index + 1 == count) spin(delay_us);
    return (old * 31) + (input ^ salt) + static_cast<unsigned>(index);
  }

  unsigned salt;
  unsigned delay_us;
};

/// Which of `count` inputs goes into an element. The first element takes the last input.
__host__ __device__ inline std::size_t mirrored(std::size_t index, std::size_t count) {
  return count - 1 - (index % count);
}

}  // namespace cugfx::test
