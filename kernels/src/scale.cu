#include "image_pair.cuh"

namespace cugfx::kernels {

namespace {

/// The source texels on one axis under a tent that is centred on a destination texel. Places are relative to a
/// nearby texel, so that large images lose no precision.
struct Tent {
  __host__ __device__ Tent(int index, int destination_size, int source_size) {
    const unsigned scaled = static_cast<unsigned>(index) * static_cast<unsigned>(source_size);
    const auto divisor = static_cast<unsigned>(destination_size);
    const float per_destination = 1 / static_cast<float>(divisor);
    const float radius = fmaxf(1, static_cast<float>(source_size) * per_destination);
    const float centre =
        ((static_cast<float>(scaled % divisor) + (0.5f * static_cast<float>(source_size))) * per_destination) - 0.5f;
    const auto nearby = static_cast<int>(scaled / divisor);
    const int lowest = nearby + static_cast<int>(floorf(centre - radius)) + 1;
    const int highest = nearby + static_cast<int>(ceilf(centre + radius)) - 1;
    first = lowest < 0 ? 0 : lowest;
    last = highest < source_size ? highest : source_size - 1;
    step = 1 / radius;
    start = (static_cast<float>(first - nearby) - centre) * step;
  }

  [[nodiscard]] __host__ __device__ float weight(int texel) const {
    return 1 - fabsf(start + (static_cast<float>(texel - first) * step));
  }

  int first;
  int last;
  float start;
  float step;
};

/// A weighted sum.
struct Blend {
  float4 sum{};
  float total = 0;

  __host__ __device__ void add(float4 c, float weight, float own_total = 1) {
    detail::accumulate(sum, c, weight);
    total += weight * own_total;
  }
};

struct SumUnderTents {
  Tent across;
  Tent down;
  Blend& result;

  __host__ __device__ __forceinline__ void operator()(const ConstSurfaceView& texels) const {
    for (int v = down.first; v <= down.last; ++v) {
      Blend row;
      for (int u = across.first; u <= across.last; ++u) row.add(texels.load(u, v), across.weight(u));
      result.add(row.sum, down.weight(v), row.total);
    }
  }
};

struct Smooth {
  __host__ __device__ float4 operator()(int x, int y, const SourceImage& source) const {
    const ConstSurfaceView& texels = source.texels;
    Blend blend;
    const SumUnderTents sum{
        {x, source.destination_width, texels.width}, {y, source.destination_height, texels.height}, blend};
    if (!detail::with_common_format(texels, sum)) sum(texels);
    const float scale = 1 / blend.total;
    return {blend.sum.x * scale, blend.sum.y * scale, blend.sum.z * scale, blend.sum.w * scale};
  }
};

struct Nearest {
  __host__ __device__ float4 operator()(int x, int y, const SourceImage& source) const {
    const auto under = [](int index, int to, int from) {
      return static_cast<int>(((2LL * index) + 1) * from / (2LL * to));
    };
    return source.texels.load(under(x, source.destination_width, source.texels.width),
                              under(y, source.destination_height, source.texels.height));
  }
};

}  // namespace

Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter) {
  const ImagePair pair{detail::RawSlice(destination), source.const_surface(), false};
  return Pass<>(filter == Filter::smooth ? commands.for_each_pixel(destination, Smooth{}, pair).data()
                                         : commands.for_each_pixel(destination, Nearest{}, pair).data())
      .name("scale");
}

}  // namespace cugfx::kernels
