#include "resample.hpp"

namespace cugfx::kernels {

namespace {

struct Nearest {
  __host__ __device__ float4 operator()(int x, int y, int z, const SourceImage& source) const {
    const auto under = [](int index, Ratio ratio) {
      return static_cast<int>(((2LL * index) + 1) * ratio.from / (2LL * ratio.to));
    };
    return source.texels.load(under(x, source.across), under(y, source.down), z);
  }
};

}  // namespace

Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter) {
  const ImagePair pair{detail::RawSlice(destination), source.const_surface(), Stretch::flat};
  if (filter == Filter::smooth) return resample(commands, pair, Profile::tent).name("scale");
  return Pass<>(commands.for_each_texel(destination, Nearest{}, pair).data()).name("scale");
}

}  // namespace cugfx::kernels
