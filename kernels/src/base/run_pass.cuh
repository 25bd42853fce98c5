#pragma once

// A pass that calls a functor once for each run of four pixels in an image. The functor gets the run's first pixel, and
// loads and stores for itself.

#include <cugfx/internal/passes.hpp>

#include "base/draft.hpp"
#include "base/texel_runs.cuh"

namespace cugfx::kernels {

inline constexpr unsigned runs_in_a_block_row = 16;

/// Gives the number of a thread's run in its row, and the row.
__device__ __forceinline__ uint2 run_and_row() {
  uint2 place{threadIdx.x, threadIdx.y};
  // In a square block, each warp is given four runs of eight rows, which is how image memory is tiled.
  if (blockDim.x == runs_in_a_block_row)
    place = {(place.x & 3U) | ((place.y & 6U) << 1U), (place.x >> 2U) | ((place.y & 1U) << 2U) | (place.y & 8U)};
  return {(blockIdx.x * blockDim.x) + place.x, (blockIdx.y * blockDim.y) + place.y};
}

/// These are the pixels that a warp of a square block has.
inline constexpr int2 warp_tile{4 * four, 8};

/// Tells whether the thread that has the run at `x` and `y` is in such a warp, with all of its pixels in the image.
__device__ __forceinline__ bool warp_has_whole_tile(int x, int y, const ImageShape& image) {
  return blockDim.x == runs_in_a_block_row && (x | (warp_tile.x - 1)) < image.width &&
         (y | (warp_tile.y - 1)) < image.height;
}

/// A GPU takes as long to load the texel before a run as the run itself, so a thread may take it from its neighbour.
/// This tells whether the thread that has the run at `x` has one on its left.
__host__ __device__ __forceinline__ bool has_left_neighbour([[maybe_unused]] int x) {
#ifdef __CUDA_ARCH__
  return x % (4 * four) != 0;
#else
  return false;
#endif
}

/// Gives the word that this neighbour offers, or else `loaded`. All the threads of a warp that have a run must call it.
__host__ __device__ __forceinline__ unsigned from_left_neighbour(int x, unsigned offered, unsigned loaded) {
#ifdef __CUDA_ARCH__
  offered = __shfl_up_sync(~0U, offered, 1);
#endif
  return has_left_neighbour(x) ? offered : loaded;
}

/// Gives a launch with a thread for each of these runs.
inline Launch launch_over_runs(Extent runs, std::string_view name) {
  Launch launch = detail::launch_over(runs, runs_in_a_block_row, name);
  // `run_and_row` takes every block of this width to be square.
  if (launch.block.x == runs_in_a_block_row) launch.block.y = runs_in_a_block_row;
  return launch;
}

/// `runs` counts the runs in a row, and the rows.
template <class Known, class F, class... Targets>
__global__ void __launch_bounds__(detail::threads_per_block)
    run_kernel(uint2 runs, const F functor, Targets... targets) {
  detail::await_predecessors();
  const auto [run, row] = run_and_row();
  if (run < runs.x && row < runs.y)
    functor(static_cast<int>(run) * four, static_cast<int>(row), Known::shown(detail::current_value(targets))...);
}

/// `Likely` lists the kernels to compile, besides the one for any arguments.
template <class Likely>
struct RunShape {
  using First = uint2;
  static constexpr std::size_t coordinates = 2;

  template <class Known, class F, class... Targets>
  static const void* kernel() {
    return reinterpret_cast<const void*>(run_kernel<Known, F, Targets...>);
  }

  template <class... Targets>
  static Likely prepare(detail::PassData& /*pass*/) {
    return {};
  }

  template <class F, class... Values>
  static void run_on_host(const uint2& runs, const F& functor, const Values&... values) {
    detail::parallel_for(runs.y, std::size_t{runs.x} * four, [&](std::size_t begin, std::size_t end) {
      for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
        for (int run = 0; run < static_cast<int>(runs.x); ++run) functor(run * four, y, values...);
      }
    });
  }
};

/// The argument for an image that a pass writes all over, and does not read.
struct Overwritten {
  explicit Overwritten(const Image& image) : surface(image.surface()) {}

  SurfaceArg surface;
};

/// The core finds this overload by argument-dependent lookup, beside those for its own kinds of argument.
template <class Target>
detail::Argument make_argument(const Overwritten& destination) {
  detail::Argument argument = detail::make_argument<Target>(destination.surface);
  argument.use = {detail::RawSlice(destination.surface), detail::Effect::overwrite};
  return argument;
}

/// Makes the pass, which is still to be named and added. The image must have one slice. If `RowsInOne` is 2, the
/// functor's y counts pairs of rows.
template <class Likely = detail::KnownList<>, std::size_t RowsInOne = 1, class F, class... Sources>
auto for_each_run(const Image& image, F functor, const Sources&... sources) {
  const auto runs = [whole = detail::RawSlice(image)] {
    require_one_slice(whole);
    const Extent extent = whole.extent();
    return Extent((extent.width + four - 1) / four, (extent.height + RowsInOne - 1) / RowsInOne, extent.depth);
  };
  auto pass = detail::make_covering_pass(
      {}, image, [runs](const detail::PassData& self) { return launch_over_runs(runs(), self.name); });
  pass->kind = detail::PassKind::own_kernel;
  pass->add(detail::produced_argument<uint2>([runs](detail::Space) {
    const Extent extent = runs();
    return uint2{static_cast<unsigned>(extent.width), static_cast<unsigned>(extent.height)};
  }));
  return detail::complete_functor_pass<RunShape<Likely>>(std::move(pass), std::move(functor),
                                                         std::index_sequence_for<Sources...>{}, sources...);
}

}  // namespace cugfx::kernels
