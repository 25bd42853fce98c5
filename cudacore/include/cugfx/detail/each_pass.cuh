#pragma once

// Implements `Graph::for_each`, on the device and on the host.

#include <cugfx/detail/chain.cuh>
#include <cugfx/detail/functor_traits.hpp>

namespace cugfx::detail {

inline constexpr unsigned threads_per_block = 256;

/// Makes a pass whose first argument is the domain's extent.
std::shared_ptr<PassData> make_each_pass(const Domain& domain, int rank);

template <int Rank, class F, class... Targets>
__global__ void __launch_bounds__(threads_per_block) each_kernel(Extent extent, const F functor, Targets... targets) {
  await_predecessors();
  if constexpr (Rank == 1) {
    const std::size_t index = (std::size_t{blockIdx.x} * threads_per_block) + threadIdx.x;
    if (index < extent.width) functor(index, current_value(targets)...);
  } else {
    const unsigned x = (blockIdx.x * blockDim.x) + threadIdx.x;
    const unsigned band = (blockIdx.z * gridDim.y) + blockIdx.y;
    if (x >= extent.width) return;
    if constexpr (Rank == 2) {
      const unsigned y = (band * blockDim.y) + threadIdx.y;
      if (y < extent.height) functor(static_cast<int>(x), static_cast<int>(y), current_value(targets)...);
    } else {
      const unsigned bands_in_a_slice = (static_cast<unsigned>(extent.height) + blockDim.y - 1) / blockDim.y;
      const unsigned y = (band % bands_in_a_slice * blockDim.y) + threadIdx.y;
      const unsigned z = band / bands_in_a_slice;
      if (y >= extent.height || z >= extent.depth) return;
      functor(static_cast<int>(x), static_cast<int>(y), static_cast<int>(z), current_value(targets)...);
    }
  }
}

template <int Rank>
struct EachShape {
  using First = Extent;
  static constexpr std::size_t coordinates = Rank;

  template <class F, class... Targets>
  static const void* kernel() {
    return reinterpret_cast<const void*>(each_kernel<Rank, F, Targets...>);
  }

  template <class F, class... Values>
  static void run_on_host(const Extent& extent, const F& functor, const Values&... values) {
    if constexpr (Rank == 1) {
      parallel_for(extent.width, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) functor(index, values...);
      });
    } else {
      parallel_for(extent.height * extent.depth, extent.width, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
          const auto y = static_cast<int>(row % extent.height);
          for (int x = 0; x < static_cast<int>(extent.width); ++x) {
            if constexpr (Rank == 2) {
              functor(x, y, values...);
            } else {
              functor(x, y, static_cast<int>(row / extent.height), values...);
            }
          }
        }
      });
    }
  }
};

}  // namespace cugfx::detail
