// The resampling pass, on the GPU and on the host. The host takes the same steps as a block, one thread after another.

#include <cugfx/internal/passes.hpp>
#include <cugfx/internal/resource.hpp>

#include "resample_tile.cuh"

namespace cugfx::kernels {

namespace {

/// A level of exactly half the size, as most mip levels are, needs no weights and can have all its loads in flight at
/// once.
struct MeansOfFour {
  int3 at;
  detail::PixelRun& means;

  __host__ __device__ __forceinline__ void operator()(const ConstSurfaceView& above) const {
    for (int half = 0; half < 2; ++half) {
      const int x = (2 * at.x) + (four * half);
      const FourTexels rows[] = {load_four(above, x, 2 * at.y, 0), load_four(above, x, (2 * at.y) + 1, 0)};
      for (const FourTexels& row : rows) {
        for (int column = 0; column < four; ++column)
          detail::accumulate(means.colors[(2 * half) + (column / 2)], decode(above.format, row.texels[column]), 0.25f);
      }
    }
  }
};

__host__ __device__ __forceinline__ void halve(const Job& job, int3 corner, int lane, int row) {
  const int3 at{corner.x + (lane * four), corner.y + row, 0};
  if (!job.destination.contains(at.x, at.y)) return;
  detail::PixelRun means{};
  detail::with_common_format(job.columns.texels, MeansOfFour{at, means});
  job.store(at, means);
}

struct NoAction {
  __host__ __device__ void operator()(const ImageShape& /*shape*/) const {}
};

__host__ __device__ int3 corner_of(const Job& job, uint3 tile) {
  return {static_cast<int>(tile.x) * job.tile_width, static_cast<int>(tile.y) * job.tile_height,
          static_cast<int>(tile.z)};
}

__host__ __device__ int rows_from(const Job& job, int3 corner) {
  return corner.y + job.tile_height < job.destination.height ? job.tile_height : job.destination.height - corner.y;
}

/// A warp is four threads wide and a band high, to match image memory as `for_each_pixel` does.
constexpr dim3 block(detail::pixel_lanes, band_height, lanes / detail::pixel_lanes);

__global__ void __launch_bounds__(detail::threads_per_block, 4) resample_tiles(const Job job) {
  detail::await_predecessors();
  if (job.tile_width == 0) return;
  const int3 corner = corner_of(job, blockIdx);
  const auto lane = static_cast<int>((threadIdx.z * detail::pixel_lanes) + threadIdx.x);
  const auto line = static_cast<int>(threadIdx.y);
  if (job.halves) {
    halve(job, corner, lane, line);
    return;
  }

  __shared__ Tile tile;
  const int thread = (lane * band_height) + line;
  if (thread < Tile::footprint_count) tile.find_footprint(job, corner, thread);
  const int rows = rows_from(job, corner);
  __syncthreads();
  for (int row = line; row - line < rows; row += band_height) {
    for (int start = tile.first_column(); start <= tile.last_column(job); start += window) {
      if (row < rows) tile.sum_down(job, start, lane, row);
      __syncthreads();
      if (row < rows) tile.sum_across(job, start, lane, row, corner);
      __syncthreads();
    }
  }
}

void make_tile_on_host(const Job& job, int3 corner) {
  if (job.halves) {
    for (int thread = 0; thread < lanes * band_height; ++thread) halve(job, corner, thread % lanes, thread / lanes);
    return;
  }
  Tile tile;
  for (int index = 0; index < Tile::footprint_count; ++index) tile.find_footprint(job, corner, index);
  for (int row = 0; row < rows_from(job, corner); ++row) {
    for (int start = tile.first_column(); start <= tile.last_column(job); start += window) {
      for (int lane = 0; lane < lanes; ++lane) tile.sum_down(job, start, lane, row);
      for (int lane = 0; lane < lanes; ++lane) tile.sum_across(job, start, lane, row, corner);
    }
  }
}

dim3 grid_of(const Job& job) {
  const SurfaceView& image = job.destination;
  return detail::grid_over({image.width, image.height, image.depth}, {job.tile_width, job.tile_height});
}

void resample_on_host(void* const* arguments) {
  const Job& job = detail::argument_at<Job>(arguments, 0);
  const dim3 grid = grid_of(job);
  const auto make_tiles = [&](std::size_t begin, std::size_t end) {
    for (auto index = static_cast<unsigned>(begin); index < end; ++index)
      make_tile_on_host(job, corner_of(job, {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y}));
  };
  detail::parallel_for(std::size_t{grid.x} * grid.y * grid.z, std::size_t{window} * band_height, make_tiles);
}

/// Fills in everything in a job except the images' memory.
Job lay_out(const ImagePair& pair, Profile profile) {
  const ImageShape from = shape_of(pair.source.resource()->description(), pair.source.part());
  const ImageShape to = shape_of(pair.destination.resource()->description(), pair.destination.part());
  Job job{{{to}},
          {{from}, {profile, from.height, to.height}, {profile, from.depth, to.depth}},
          {profile, from.width, to.width},
          window,
          band_height,
          profile == Profile::box && from.width == 2 * to.width && from.height == 2 * to.height &&
              detail::with_common_format(from, NoAction{})};
  if (job.halves) return job;
  // A window starts on a multiple of four, so up to three of its columns may be wasted.
  job.tile_width = std::clamp(job.across.pixels_within(window - (four - 1)), four, window) / four * four;
  // Taller tiles spend less time finding footprints, so tiles grow as long as enough remain to fill a GPU several
  // times.
  constexpr std::size_t enough_tiles = 2000;
  const dim3 grid = grid_of(job);
  job.tile_height *=
      static_cast<int>(std::clamp<std::size_t>(Extent(grid.x, grid.y, grid.z).count() / enough_tiles, 1, most_bands));
  return job;
}

}  // namespace

Pass<> resample(const ImagePair& pair, Profile profile) {
  auto pass = std::make_shared<detail::PassData>();
  pass->kind = detail::PassKind::own_kernel;
  pass->kernel = reinterpret_cast<const void*>(resample_tiles);
  pass->host = resample_on_host;
  pass->launch = [=](const detail::PassData&) { return Launch{grid_of(lay_out(pair, profile)), block}; };
  pass->add(detail::produced_argument<Job>([=](detail::Space space) {
    Job job = lay_out(pair, profile);
    job.columns.texels = pair.resolve(space).texels;
    job.destination = SurfaceArg(pair.destination, true).resolve(space);
    return job;
  }));
  pass->uses = {{pair.destination, detail::Effect::overwrite}, {detail::RawSlice(pair.source), detail::Effect::read}};
  return Pass<>(std::move(pass));
}

}  // namespace cugfx::kernels
