#include <cugfx/kernels.hpp>

#include "fail.hpp"

namespace cugfx::kernels {

namespace {

/// The texels on one axis of the level above that a texel covers: one, two, or parts of three.
struct Footprint {
  __host__ __device__ Footprint(int index, int side_above)
      : first(side_above == 1 ? 0 : 2 * index), count(side_above == 1 ? 1 : 2 + (side_above % 2)) {
    const int side = side_above / 2;
    const float share = 1 / static_cast<float>(count == 3 ? side_above : count);
    weight_of_first = count == 3 ? static_cast<float>(side - index) * share : share;
    weight_of_second = count == 3 ? static_cast<float>(side) * share : share;
  }

  [[nodiscard]] __host__ __device__ float weight(int tap) const {
    if (tap == 2) return 1 - weight_of_first - weight_of_second;
    return tap == 0 ? weight_of_first : weight_of_second;
  }

  int first;
  int count;
  float weight_of_first;
  float weight_of_second;
};

struct Mean {
  int3 at;
  float4& sum;

  __host__ __device__ __forceinline__ void operator()(const ConstSurfaceView& above) const {
    const bool volume = above.kind == ArrayKind::volume;
    const Footprint x(at.x, above.width);
    const Footprint y(at.y, above.height);
    const Footprint z(at.z, volume ? above.depth : 1);
    const int first_z = volume ? z.first : at.z;
    for (int k = 0; k < z.count; ++k) {
      for (int j = 0; j < y.count; ++j) {
        for (int i = 0; i < 3; ++i) {
          if (i == x.count) break;
          detail::accumulate(sum, above.load(x.first + i, y.first + j, above.flat() ? 0 : first_z + k),
                             x.weight(i) * y.weight(j) * z.weight(k));
        }
      }
    }
  }
};

struct Halve {
  __host__ __device__ float4 operator()(int x, int y, int z, ConstSurfaceView above) const {
    float4 sum{};
    const Mean mean{{x, y, z}, sum};
    if (!detail::with_common_format(above, mean)) mean(above);
    return sum;
  }
};

}  // namespace

void generate_mips(Commands& commands, const Image& image) {
  const ImageDesc desc = image.desc();
  if (image.part().level || (image.part().slice && desc.kind == ArrayKind::volume))
    detail::fail(ErrorCode::invalid_argument, image.name(), "mips are made for a whole image, or for a layer or face");
  for (int level = 1; level < desc.levels; ++level) {
    const Image above = image.level(level - 1);
    commands.for_each_texel(image.level(level), Halve{}, above).name(detail::text("mip ", level));
  }
}

}  // namespace cugfx::kernels
