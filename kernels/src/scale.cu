#include "resample.cuh"

namespace cugfx::kernels {

namespace {

struct Smooth {
  using makes_runs = void;

  __host__ __device__ detail::PixelRun operator()(int x, int y, const SourceImage& source) const {
    return resample<Profile::tent>(source, {x, y, 0});
  }
};

struct Nearest {
  __host__ __device__ float4 operator()(int x, int y, const SourceImage& source) const {
    const auto under = [](int index, Ratio ratio) {
      return static_cast<int>(((2LL * index) + 1) * ratio.from / (2LL * ratio.to));
    };
    return source.texels.load(under(x, source.across), under(y, source.down));
  }
};

}  // namespace

Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter) {
  const ImagePair pair{detail::RawSlice(destination), source.const_surface(), Stretch::flat};
  return Pass<>(filter == Filter::smooth ? commands.for_each_pixel(destination, Smooth{}, pair).data()
                                         : commands.for_each_pixel(destination, Nearest{}, pair).data())
      .name("scale");
}

}  // namespace cugfx::kernels
