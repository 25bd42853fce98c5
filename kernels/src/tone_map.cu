#include "draft.hpp"
#include "image_pair.cuh"

namespace cugfx::kernels {

namespace {

struct ToneMap {
  __host__ __device__ float4 operator()(int x, int y, const SourceImage& source, ToneCurve curve,
                                        float exposure) const {
    const auto map = [=](float channel) {
      // NaN becomes black, and infinity white.
      const float v = fminf(fmaxf(channel * exposure, 0.0f), 1e9f);
      if (curve == ToneCurve::reinhard) return v / (1 + v);
      return fminf(curve == ToneCurve::aces ? v * ((2.51f * v) + 0.03f) / ((v * ((2.43f * v) + 0.59f)) + 0.14f) : v,
                   1.0f);
    };
    const float4 c = source.texels.load(x, y);
    return {map(c.x), map(c.y), map(c.z), c.w};
  }
};

}  // namespace

Pass<> tone_map(Commands& commands, const Image& destination, const Image& source, ToneCurve curve,
                const Param<float>& exposure) {
  require_fractions(destination);
  const ImagePair pair{detail::RawSlice(destination), source.const_surface(), Stretch::none};
  return add_as(commands, "tone_map", Draft().for_each_pixel(destination, ToneMap{}, pair, curve, exposure));
}

}  // namespace cugfx::kernels
