#include "draft.hpp"
#include "resample.hpp"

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

}  // namespace

Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter) {
  const ImagePair pair{detail::RawSlice(destination), source.const_surface(), Stretch::flat};
  if (filter == Filter::smooth) return add_as(commands, "scale", resample(pair, Profile::tent));
  if (source.format() == destination.format() && format_info(source.format()).integer())
    return add_as(commands, "scale",
                  Draft().for_each(Volume{destination}, NearestAsStored{}, pair, destination.surface()));
  return add_as(commands, "scale", Draft().for_each_texel(destination, Nearest{}, pair));
}

}  // namespace cugfx::kernels
