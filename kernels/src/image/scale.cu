#include <cugfx/internal/resource.hpp>

#include "base/draft.hpp"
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

bool sums_bytes(void* const* arguments) {
  const auto& job = detail::argument_at<Resampling>(arguments, 0);
  return !job.blends() && ByteColumns<6>::can_sum(detail::argument_at<ImageColumns>(arguments, 1).image(), job.summing);
}

const void* fastest_scaling_kernel(void* const* arguments) {
  const void* kernel = blending_kernel<ImageColumns>(arguments);
  if (sums_bytes(arguments)) {
    // With too few tiles to fill the GPU, each thread must have more loads in flight.
    const bool are_few = detail::argument_at<Resampling>(arguments, 0).summing.tiles <= 256;
    kernel = are_few ? reinterpret_cast<const void*>(sum_tiles<ByteColumns<16>>)
                     : reinterpret_cast<const void*>(sum_tiles<ByteColumns<6>>);
  }
  with_shortcut(arguments,
                [&]<class ByTwo>(ByTwo /*functor*/) { kernel = reinterpret_cast<const void*>(scale_by_two<ByTwo>); });
  return kernel;
}

void scale_on_host(void* const* arguments) {
  const SurfaceView to = as_flat_bytes(detail::argument_at<Resampling>(arguments, 0).destination);
  const ConstSurfaceView from = as_flat_bytes(detail::argument_at<ImageColumns>(arguments, 1).image());
  const auto make = [&]<class ByTwo>(ByTwo functor) {
    const Extent runs = runs_of<ByTwo>(to);
    RunShape<detail::KnownList<>>::run_on_host(
        {static_cast<unsigned>(runs.width), static_cast<unsigned>(runs.height)},
        [&](int x, int row) { functor(x, row * ByTwo::rows, as_flat_bytes(to), as_flat_bytes(from)); });
  };
  if (with_shortcut(arguments, make)) return;
  sums_bytes(arguments) ? sum_on_host<ByteColumns<6>>(arguments) : resample_on_host<ImageColumns>(arguments);
}

ImageShape present_shape(const detail::RawSlice& image) {
  return shape_of(image.resource()->description(), image.part());
}

Pass<> draft_smooth_scaling(const Image& destination, const ImagePair& pair) {
  const detail::RawSlice source(pair.source);
  Pass<> draft = resample<ImageColumns>(destination, make_argument<ImageColumns>(pair),
                                        [source] { return std::pair(source.extent(), present_shape(source).format); });
  detail::PassData& pass = *draft.data();
  pass.faster_kernel = fastest_scaling_kernel;
  pass.host = scale_on_host;
  pass.launch = [source, image = pair.destination, of_tiles = std::move(pass.launch)](const detail::PassData& self) {
    Launch launch = of_tiles(self);
    const ImageShape to = present_shape(image);
    with_shortcut(present_shape(source), to,
                  [&]<class ByTwo>(ByTwo /*functor*/) { launch = launch_over_runs(runs_of<ByTwo>(to), self.name); });
    return launch;
  };
  return draft;
}

}  // namespace

Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter) {
  const ImagePair pair{detail::RawSlice(destination), source.const_surface(), true};
  if (filter == Filter::smooth) return add_as(commands, "scale", draft_smooth_scaling(destination, pair));
  if (source.format() == destination.format() && format_info(source.format()).integer())
    return add_as(commands, "scale",
                  Draft().for_each(Volume{destination}, NearestAsStored{}, pair, destination.surface()));
  return add_as(commands, "scale", Draft().for_each_texel(destination, Nearest{}, pair));
}

}  // namespace cugfx::kernels
