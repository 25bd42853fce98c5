#pragma once

// The pass that sets each pixel to a weighted mean of the source's texels around it.

#include <cugfx/commands.hpp>
#include <cugfx/internal/resource.hpp>

#include "image/blending_tile.cuh"
#include "image/summing_tile.cuh"

namespace cugfx::kernels {

static_assert(threads_in_a_tile == detail::threads_per_block);

/// At most one of the layouts has tiles.
struct ResamplingLayouts {
  /// `Source` says in which formats a blending tile can keep its texels.
  template <class Source>
  static ResamplingLayouts of(const ImageShape& from, Extent to, int processors);

  [[nodiscard]] bool blends() const { return blending.tiles != 0; }
  [[nodiscard]] bool in_bands() const { return bands.tiles != 0; }
  [[nodiscard]] Launch launch() const {
    const auto over = [](const auto& layout, int threads) {
      return Launch{layout.tiles, static_cast<unsigned>(threads),
                    static_cast<std::size_t>(layout.words()) * sizeof(uint4)};
    };
    if (in_bands()) return over(bands, bands.threads);
    return blends() ? over(blending, threads_in_a_tile) : over(summing, threads_in_a_tile);
  }

  BlendingLayout blending;
  SummingLayout summing;
  BandLayout bands;
};

struct Resampling : ResamplingLayouts {
  SurfaceView destination;
};

/// All of a pass's kernels get their shared memory from the launch, so that any of its launches suits the first.
__device__ __forceinline__ uint4* tile_memory() {
  extern __shared__ uint4 words_of_a_tile[];
  return words_of_a_tile;
}

/// Every launch of a pass must suit its first kernel, so that one may allow more threads than it uses.
template <class Source, int MostThreads = threads_in_a_tile>
__global__ void __launch_bounds__(MostThreads, blocks_that_fit(Source::blocks_at_a_time) * threads_in_a_tile /
                                                   MostThreads) sum_tiles(const Resampling job, const Source source) {
  detail::await_predecessors();
  if (job.summing.tiles == 0) return;
  SummingTile(job.destination, job.summing, tile_memory(), blockIdx.x).make(source);
}

template <class Source, class Kept>
__global__ void __launch_bounds__(threads_in_a_tile, blocks_that_fit(Kept::value == Format::rgba32_float ? 4 : 5))
    blend_tiles(const Resampling job, const Source source) {
  detail::await_predecessors();
  if (job.blending.tiles == 0) return;
  BlendingTile(job.destination, job.blending, tile_memory(), blockIdx.x).make<Kept::value>(source);
}

template <Format Stored>
struct KeptAs {
  static constexpr Format value = Stored;
};

/// Calls `action(KeptAs<F>{})`, where F is `format` if that is in the list, and otherwise stands for floats.
template <Format... Compact, class Action>
void with_kept_format(detail::FormatList<Compact...> /*list*/, [[maybe_unused]] Format format, const Action& action) {
  if (!((format == Compact && (action(KeptAs<Compact>{}), true)) || ...)) action(KeptAs<Format::rgba32_float>{});
}

template <class Source>
ResamplingLayouts ResamplingLayouts::of(const ImageShape& from, Extent to, int processors) {
  Format compact{};
  with_kept_format(typename Source::CompactFormats{}, from.format, [&](auto kept) { compact = kept.value; });
  const BlendingLayout blending({from.width, from.height, from.depth}, to, compact);
  const BandLayout bands(from, blending.tiles != 0 ? Extent{} : to, processors);
  return {blending, {from, blending.tiles != 0 || bands.tiles != 0 ? Extent{} : to}, bands};
}

template <class Source>
const void* blending_kernel(void* const* arguments) {
  const auto& job = detail::argument_at<Resampling>(arguments, 0);
  const void* kernel = nullptr;
  with_kept_format(typename Source::CompactFormats{}, job.blending.kept, [&]<class Kept>(Kept /*kept*/) {
    kernel = reinterpret_cast<const void*>(blend_tiles<Source, Kept>);
  });
  return job.blends() ? kernel : nullptr;
}

/// Calls `make(memory, index)` for each tile, with this many words in place of a block's shared memory.
template <int Words, class Make>
void make_tiles_on_host(const Tiling& tiling, const Make& make) {
  detail::parallel_for(tiling.tiles, Words, [&](std::size_t begin, std::size_t end) {
    uint4 memory[Words];
    for (auto index = static_cast<unsigned>(begin); index < end; ++index) make(memory, index);
  });
}

template <class Source>
void sum_on_host(void* const* arguments) {
  const auto& job = detail::argument_at<Resampling>(arguments, 0);
  make_tiles_on_host<most_summing_words>(job.summing, [&](uint4* memory, unsigned index) {
    SummingTile(job.destination, job.summing, memory, index).make(detail::argument_at<Source>(arguments, 1));
  });
}

template <class Source>
void resample_on_host(void* const* arguments) {
  const auto& job = detail::argument_at<Resampling>(arguments, 0);
  if (!job.blends()) return sum_on_host<Source>(arguments);
  with_kept_format(typename Source::CompactFormats{}, job.blending.kept, [&]<class Kept>(Kept /*kept*/) {
    make_tiles_on_host<most_blending_words>(job.blending, [&](uint4* memory, unsigned index) {
      BlendingTile(job.destination, job.blending, memory, index)
          .make<Kept::value>(detail::argument_at<Source>(arguments, 1));
    });
  });
}

/// The kernels, host form and launch size that serve any source. One with faster ways for some images hides these.
template <class Source>
struct TiledResampler {
  using Columns = Source;
  static constexpr int most_threads = threads_in_a_tile;

  static const void* faster_kernel(void* const* arguments) { return blending_kernel<Source>(arguments); }
  static void run_on_host(void* const* arguments) { resample_on_host<Source>(arguments); }
  static Launch launch(const ImageShape& from, const ImageShape& to, int processors, std::string_view /*name*/) {
    return ResamplingLayouts::of<Source>(from, {to.width, to.height, to.depth}, processors).launch();
  }
};

inline ImageShape present_shape(const detail::RawSlice& image) {
  return shape_of(image.resource()->description(), image.part());
}

/// The host's threads count as one multiprocessor, because they take the tiles as they come.
inline int processors_for(const detail::RawSlice& image) {
  const std::optional<Device> device = image.resource()->source().device();
  return device ? device->attribute(cudaDevAttrMultiProcessorCount) : 1;
}

/// Makes the pass, which is still to be named and added. `source` is the argument that gives the kernel its `Columns`,
/// and `source_shape` gives that one's shape of the moment.
template <class Resampler>
Pass<> resample(const Image& destination, detail::Argument source, const std::function<ImageShape()>& source_shape) {
  using Source = Resampler::Columns;
  const detail::RawSlice image(destination);
  auto pass = detail::PassData::make();
  pass->kind = detail::PassKind::own_kernel;
  pass->kernel = reinterpret_cast<const void*>(sum_tiles<Source, Resampler::most_threads>);
  pass->faster_kernel = Resampler::faster_kernel;
  pass->host = Resampler::run_on_host;
  pass->launch = [source_shape, image](const detail::PassData& self) {
    return Resampler::launch(source_shape(), present_shape(image), processors_for(image), self.name);
  };
  detail::Argument job = detail::produced_argument<Resampling>(
      [source_shape, image, surface = destination.surface()](detail::Space space) {
        return Resampling{ResamplingLayouts::of<Source>(source_shape(), image.extent(), processors_for(image)),
                          surface.resolve(space)};
      });
  job.use = {image, detail::Effect::overwrite};
  pass->add(std::move(job));
  pass->add(std::move(source));
  return Pass<>(std::move(pass));
}

}  // namespace cugfx::kernels
