#include "base/draft.hpp"
#include "image/band_tile.cuh"
#include "image/byte_columns.cuh"
#include "image/bytes_by_two.cuh"
#include "image/image_columns.cuh"
#include "image/resample.cuh"

namespace cugfx::kernels {

namespace {

__host__ __device__ Texel texel_under(int x, int y, int z, const SourceImage& source) {
  const auto under = [](int index, Ratio ratio) {
    return static_cast<int>(((2LL * index) + 1) * ratio.from / (2LL * ratio.to));
  };
  return source.texels.load_texel(under(x, source.across), under(y, source.down), z);
}

struct Nearest {
  __host__ __device__ float4 operator()(int x, int y, int z, const SourceImage& source) const {
    return decode(source.texels.format, texel_under(x, y, z, source));
  }
};

/// Copies texels without decoding them, because an integer such as an identifier may have more bits than a float holds.
struct NearestAsStored {
  __host__ __device__ void operator()(int x, int y, int z, const SourceImage& source, SurfaceView destination) const {
    destination.store_texel(x, y, z, texel_under(x, y, z, source));
  }
};

template <class ByTwo>
__global__ void __launch_bounds__(detail::threads_per_block, blocks_that_fit(ByTwo::blocks_at_a_time))
    scale_by_two(const Resampling job, const ImageColumns source) {
  detail::await_predecessors();
  const auto [run, row] = run_and_row();
  const int x = static_cast<int>(run) * four;
  const int y = static_cast<int>(row) * ByTwo::rows;
  if (x < job.destination.width && y < job.destination.height)
    ByTwo{}(x, y, as_flat_bytes(job.destination), as_flat_bytes(source.image()));
}

__global__ void __launch_bounds__(most_band_threads, 2) sum_bands(const Resampling job, const ImageColumns source) {
  detail::await_predecessors();
  if (job.bands.tiles != 0) BandTile(job.destination, job.bands, tile_memory(), blockIdx.x).make(source.image());
}

/// Calls `action` with the functor that does this scaling faster than tiles do, and tells whether there is one.
template <class Action>
bool with_shortcut(const ImageShape& from, const ImageShape& to, const Action& action) {
  const bool has_bytes = to.format == Format::rgba8_unorm || to.format == Format::bgra8_unorm;
  if (!has_bytes || from.format != to.format || !from.flat() || !to.flat() || to.width % four != 0) return false;
  const auto is_twice = [](const ImageShape& large, const ImageShape& small) {
    return large.width == 2 * small.width && large.height == 2 * small.height;
  };
  if (is_twice(from, to)) action(HalveBytes{});
  if (is_twice(to, from)) action(DoubleBytes{});
  return is_twice(from, to) || is_twice(to, from);
}

template <class Action>
bool with_shortcut(void* const* arguments, const Action& action) {
  return with_shortcut(detail::argument_at<ImageColumns>(arguments, 1).image(),
                       detail::argument_at<Resampling>(arguments, 0).destination, action);
}

template <class ByTwo>
Extent runs_of(const ImageShape& image) {
  return {image.width / four, (image.height + ByTwo::rows - 1) / ByTwo::rows};
}

struct ImageResampler : TiledResampler<ImageColumns> {
  static constexpr int most_threads = most_band_threads;

  static const void* faster_kernel(void* const* arguments) {
    const void* kernel = TiledResampler::faster_kernel(arguments);
    const auto& job = detail::argument_at<Resampling>(arguments, 0);
    if (job.summing.sums_bytes) {
      // With too few tiles to fill the GPU, each thread must have more loads in flight.
      kernel = job.summing.tiles <= 256 ? reinterpret_cast<const void*>(sum_tiles<ByteColumns<16>>)
                                        : reinterpret_cast<const void*>(sum_tiles<ByteColumns<6>>);
    }
    if (job.in_bands()) kernel = reinterpret_cast<const void*>(sum_bands);
    with_shortcut(arguments,
                  [&]<class ByTwo>(ByTwo /*functor*/) { kernel = reinterpret_cast<const void*>(scale_by_two<ByTwo>); });
    return kernel;
  }

  static void run_on_host(void* const* arguments) {
    const auto& job = detail::argument_at<Resampling>(arguments, 0);
    const ConstSurfaceView from = detail::argument_at<ImageColumns>(arguments, 1).image();
    const auto make = [&]<class ByTwo>(ByTwo functor) {
      const Extent runs = runs_of<ByTwo>(job.destination);
      RunShape<detail::KnownList<>>::run_on_host(
          {static_cast<unsigned>(runs.width), static_cast<unsigned>(runs.height)},
          [&](int x, int row) { functor(x, row * ByTwo::rows, as_flat_bytes(job.destination), as_flat_bytes(from)); });
    };
    if (with_shortcut(arguments, make)) return;
    if (job.in_bands()) {
      make_tiles_on_host<most_band_words>(job.bands, [&](uint4* memory, unsigned index) {
        BandTile(job.destination, job.bands, memory, index).make(from);
      });
    } else if (job.summing.sums_bytes) {
      sum_on_host<ByteColumns<6>>(arguments);
    } else {
      TiledResampler::run_on_host(arguments);
    }
  }

  static Launch launch(const ImageShape& from, const ImageShape& to, int processors, std::string_view name) {
    Launch found;
    const auto over_runs = [&]<class ByTwo>(ByTwo /*functor*/) { found = launch_over_runs(runs_of<ByTwo>(to), name); };
    return with_shortcut(from, to, over_runs) ? found : TiledResampler::launch(from, to, processors, name);
  }
};

}  // namespace

Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter) {
  const ImagePair pair{detail::RawSlice(destination), source.const_surface(), true};
  if (filter == Filter::smooth) {
    const auto source_shape = [texels = detail::RawSlice(pair.source)] { return present_shape(texels); };
    return add_as(commands, "scale",
                  resample<ImageResampler>(destination, make_argument<ImageColumns>(pair), source_shape));
  }
  if (source.format() == destination.format() && format_info(source.format()).integer())
    return add_as(commands, "scale",
                  Draft().for_each(Volume{destination}, NearestAsStored{}, pair, destination.surface()));
  return add_as(commands, "scale", Draft().for_each_texel(destination, Nearest{}, pair));
}

}  // namespace cugfx::kernels
