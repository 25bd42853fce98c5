#include "resample.cuh"

namespace cugfx::kernels {

namespace {

/// The usual case, a flat level with even sides, needs no weights and has all its loads in flight at once.
struct MeansOfFour {
  int x;
  int y;
  detail::PixelRun& means;

  __host__ __device__ __forceinline__ void operator()(const ConstSurfaceView& above) const {
    for (int half = 0; half < 2; ++half) {
      const FourTexels rows[] = {load_four(above, (2 * x) + (4 * half), 2 * y, 0),
                                 load_four(above, (2 * x) + (4 * half), (2 * y) + 1, 0)};
      for (const FourTexels& row : rows) {
        for (int column = 0; column < 4; ++column)
          detail::accumulate(means.colors[(2 * half) + (column / 2)], decode(above.format, row.texels[column]), 0.25f);
      }
    }
  }
};

struct Halve {
  using makes_runs = void;

  __host__ __device__ detail::PixelRun operator()(int x, int y, int z, const SourceImage& above) const {
    detail::PixelRun means{};
    if (above.across.from == 2 && above.down.from == 2 &&
        detail::with_common_format(above.texels, MeansOfFour{x, y, means}))
      return means;
    return resample<Profile::box>(above, {x, y, z});
  }
};

}  // namespace

void generate_mips(Commands& commands, const Image& image) {
  const ImageDesc desc = image.desc();
  if (image.part().level || (image.part().slice && desc.kind == ArrayKind::volume))
    detail::fail(ErrorCode::invalid_argument, image.name(), "mips are made for a whole image, or for a layer or face");
  for (int level = 1; level < desc.levels; ++level) {
    const Image made = image.level(level);
    const ImagePair pair{detail::RawSlice(made), image.level(level - 1).const_surface(), Stretch::any};
    commands.for_each_texel(made, Halve{}, pair).name(detail::text("mip ", level));
  }
}

}  // namespace cugfx::kernels
