#include <climits>

#include <cugfx/internal/resource.hpp>
#include <cugfx/kernels.hpp>

#include "base/draft.hpp"
#include "image/mip_tile.cuh"

namespace cugfx::kernels {

namespace {

template <Format Stored>
using Flat = detail::KnownSurfaces<SurfaceView, Stored>;

/// The images have this format, and may have layers or faces.
template <Format Stored>
struct KnownFormat {
  static bool describes(const SurfaceView& image) { return image.format == Stored; }

  __host__ __device__ __forceinline__ static SurfaceView shown(SurfaceView image) {
    image.format = Stored;
    return image;
  }
};

/// Small texels need few registers, and gain from more blocks at a time.
template <class Known>
constexpr int blocks_at_a_time = 3;
template <Format Stored>
constexpr int blocks_at_a_time<Flat<Stored>> = 5;
template <>
constexpr int blocks_at_a_time<Flat<Format::rgba16_float>> = 4;

template <class Known>
__global__ void __launch_bounds__(detail::threads_per_block, blocks_that_fit(blocks_at_a_time<Known>))
    make_mips(const __grid_constant__ MipJob job) {
  detail::await_predecessors();
  if (job.count == 0) return;
  extern __shared__ float4 mip_memory[];
  make_levels<Known>(job, {static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y), static_cast<int>(blockIdx.z)},
                     mip_memory);
}

std::size_t volume_of(int3 sides) { return Extent(sides.x, sides.y, sides.z).count(); }

template <class Known>
void make_mips_on_host(const MipJob& job) {
  detail::parallel_for(volume_of(job.tiles), most_tile_pixels, [&job](std::size_t begin, std::size_t end) {
    float4 memory[most_kept_pixels];
    for (auto index = static_cast<int>(begin); index < static_cast<int>(end); ++index)
      make_levels<Known>(
          job, {index % job.tiles.x, index / job.tiles.x % job.tiles.y, index / job.tiles.x / job.tiles.y}, memory);
  });
}

struct Maker {
  void (*kernel)(MipJob);
  void (*host)(const MipJob&);
};

/// The last that describes the image wins.
template <class... Known>
Maker maker_among(const SurfaceView& image) {
  Maker found{};
  ((found = Known::describes(image) ? Maker{make_mips<Known>, make_mips_on_host<Known>} : found), ...);
  return found;
}

Maker maker_for(void* const* arguments) {
  SurfaceView image = detail::argument_at<MipJob>(arguments, 0).levels[0].image;
  // The order of the colours does not matter to a mean.
  if (image.format == Format::bgra8_unorm) image.format = Format::rgba8_unorm;
  if (image.format == Format::bgra8_srgb) image.format = Format::rgba8_srgb;
  return maker_among<detail::AnyImages, KnownFormat<Format::rgba8_unorm>, KnownFormat<Format::rgba16_float>,
                     Flat<Format::rgba8_unorm>, Flat<Format::rgba8_srgb>, Flat<Format::rgba16_float>,
                     Flat<Format::r32_float>>(image);
}

/// A handle to one level. Unlike `Image::level` it accepts any index, and a level that the image lacks has no texels.
struct Level : Handle {
  Level(const Handle& image, int index) : Handle(image) { narrow_to({.level = index}); }
};

struct Axis {
  using Side = int int3::*;
  using Size = int ImageShape::*;

  Side side;
  Size size;
};
constexpr std::array<Axis, 3> axes{
    {{&int3::x, &ImageShape::width}, {&int3::y, &ImageShape::height}, {&int3::z, &ImageShape::depth}}};

/// Gives the last level tiles of this size, and each earlier level the tiles that those need.
void set_tiles(MipJob& job, int3 last_tile) {
  job.levels[job.count].tile = job.levels[job.count].span = last_tile;
  for (const auto [side, size] : axes) {
    job.tiles.*side = (job.levels[job.count].image.*size + last_tile.*side - 1) / last_tile.*side;
    for (int index = job.count - 1; index >= 1; --index) {
      MipLevel& level = job.levels[index];
      const MipLevel& next = job.levels[index + 1];
      const int texels = level.image.*size;
      const bool shrinks = texels != next.image.*size;
      level.tile.*side = next.tile.*side * (shrinks ? 2 : 1);
      level.span.*side = shrinks ? (2 * next.span.*side) + (texels % 2) : next.span.*side;
    }
  }
}

/// Doubles the tiles' shortest side, as long as they fit a block and enough of them remain to fill a large GPU.
void choose_tiles(MipJob& job) {
  constexpr std::size_t enough_tiles = 500;
  constexpr std::size_t enough_pixels = 128;
  int3 tile{1, 1, 1};
  for (;;) {
    set_tiles(job, tile);
    if (volume_of(job.tiles) < 2 * enough_tiles && volume_of(job.levels[1].span) >= enough_pixels) return;
    const auto length = [&](const Axis& axis) {
      return job.tiles.*axis.side > 1 ? job.levels[1].tile.*axis.side : INT_MAX;
    };
    const Axis shortest = *std::ranges::min_element(axes, {}, length);
    if (job.tiles.*shortest.side == 1) return;
    int3 larger = tile;
    larger.*shortest.side = std::min(2 * tile.*shortest.side, job.levels[job.count].image.*shortest.size);
    MipJob trial = job;
    set_tiles(trial, larger);
    if (volume_of(trial.levels[1].span) > most_tile_pixels) return;
    tile = larger;
  }
}

/// One pixel of any further level would need more of a pass's first level than a block can hold.
int usual_levels_in_a_pass(ArrayKind kind) { return kind == ArrayKind::volume ? 3 : 5; }

/// One of the passes that make a chain. Which levels it makes depends on the length that the chain has at the time.
struct Share {
  /// Gives the level that the pass reads, and the number that it makes. The first pass moves nearly all the memory, and
  /// is fastest with two. The last may have one more than usual, but only in the longest chain, which one block ends.
  [[nodiscard]] std::pair<int, int> levels_of(const detail::Description& description) const {
    const int usual = usual_levels_in_a_pass(description.kind);
    const int all = description.level_count() - 1;
    const int in_first = std::min(std::clamp(all - (usual * (passes - 1)), 2, usual), all);
    if (index == 0) return {0, in_first};
    const int source = in_first + (usual * (index - 1));
    return {source, std::clamp(all - source, 0, index + 1 == passes ? most_levels_in_a_pass : usual)};
  }

  int index;
  int passes;
};

/// Fills in everything in a job except the images' memory.
MipJob lay_out(const Handle& image, Share share) {
  const detail::Description& description = image.resource()->description();
  const auto [source, count] = share.levels_of(description);
  if (count == 0 || description.extent.empty()) return {};
  MipJob job{};
  job.count = count;
  for (int index = 0; index <= job.count; ++index) {
    const ImageShape shape = shape_of(description, Level(image, source + index).part());
    const auto unit = [](int side) { return 1 / static_cast<float>(side); };
    job.levels[index].image = {{shape}};
    job.levels[index].units = {unit(shape.width), unit(shape.height), unit(shape.depth)};
  }
  choose_tiles(job);
  const SurfaceView& top = job.levels[0].image;
  job.quarters = job.count >= 2 && top.width % 4 == 0 && top.height % 4 == 0 && top.depth == job.levels[1].image.depth;
  for (int index = job.quarters ? 2 : 1; index <= job.count; ++index) {
    MipLevel& level = job.levels[index];
    level.by_width = SmallDivisor(level.span.x);
    level.by_height = SmallDivisor(level.span.y);
    level.kept_at = job.kept_pixels;
    // The shuffle in shared memory moves a pixel within its four.
    if (index < job.count) job.kept_pixels += static_cast<int>((volume_of(level.span) + 3) / 4 * 4);
  }
  return job;
}

Pass<> make_share(const Handle& image, Share share) {
  auto pass = detail::PassData::make();
  pass->kind = detail::PassKind::own_kernel;
  pass->kernel = reinterpret_cast<const void*>(make_mips<detail::AnyImages>);
  pass->faster_kernel = [](void* const* arguments) {
    return reinterpret_cast<const void*>(maker_for(arguments).kernel);
  };
  pass->host = [](void* const* arguments) { maker_for(arguments).host(detail::argument_at<MipJob>(arguments, 0)); };
  pass->launch = [=](const detail::PassData&) {
    const MipJob job = lay_out(image, share);
    const auto count = [](int side) { return static_cast<unsigned>(side); };
    return Launch{{count(job.tiles.x), count(job.tiles.y), count(job.tiles.z)},
                  detail::threads_per_block,
                  count(job.kept_pixels) * sizeof(float4)};
  };
  pass->add(detail::produced_argument<MipJob>([=](detail::Space space) {
    MipJob job = lay_out(image, share);
    const int source = share.levels_of(image.resource()->description()).first;
    for (int index = 0; job.count != 0 && index <= job.count; ++index)
      job.levels[index].image = SurfaceArg(Level(image, source + index), true).resolve(space);
    return job;
  }));
  pass->uses = {{detail::RawSlice(image), detail::Effect::write}};
  return Pass<>(std::move(pass));
}

}  // namespace

void generate_mips(Commands& commands, const Image& image) {
  const ImageDesc desc = image.desc();
  if (image.part().level || (image.part().slice && desc.kind == ArrayKind::volume))
    detail::fail(ErrorCode::invalid_argument, image.name(), "mips are made for a whole image, or for a layer or face");
  // A parameter may come to stand for a longer chain, and the application may add levels to its own texture.
  const bool may_grow = image.selection() || image.resource()->source().may_gain_levels();
  const int levels = may_grow ? all_levels : desc.levels;
  const bool may_be_volume = image.selection() || desc.kind == ArrayKind::volume;
  const int passes = may_be_volume ? (levels + 1) / 3 : std::min((levels + 2) / 4, 3);
  for (int index = 0; index < passes; ++index)
    add_as(commands, detail::text("mips, part ", index + 1), make_share(image, {index, passes}));
}

}  // namespace cugfx::kernels
