#include "image_pair.cuh"

namespace cugfx::kernels {

namespace {

/// The source texels on one axis under a tent that is centred on a destination texel. It is worked in integers, in
/// units of half a source texel over the destination's size, so that large images lose no precision.
struct Tent {
  __host__ __device__ Tent(int index, int destination_size, int source_size)
      : spacing(2LL * destination_size),
        centre((((2LL * index) + 1) * source_size) - destination_size),
        radius(2LL * (source_size > destination_size ? source_size : destination_size)),
        first(centre < radius ? 0 : static_cast<int>((centre - radius) / spacing) + 1),
        last(static_cast<int>((centre + radius - 1) / spacing)) {
    if (last >= source_size) last = source_size - 1;
  }

  [[nodiscard]] __host__ __device__ float weight(int texel) const {
    const long long distance = (texel * spacing) - centre;
    return static_cast<float>(radius - (distance < 0 ? -distance : distance));
  }

  long long spacing;
  long long centre;
  long long radius;
  int first;
  int last;
};

/// A weighted mean.
struct Blend {
  float4 sum{};
  float total = 0;

  __host__ __device__ void add(float4 c, float weight) {
    sum = {sum.x + (c.x * weight), sum.y + (c.y * weight), sum.z + (c.z * weight), sum.w + (c.w * weight)};
    total += weight;
  }
  [[nodiscard]] __host__ __device__ float4 mean() const {
    return {sum.x / total, sum.y / total, sum.z / total, sum.w / total};
  }
};

struct Smooth {
  __host__ __device__ float4 operator()(int x, int y, const SourceImage& source) const {
    const Tent across(x, source.destination_width, source.texels.width);
    const Tent down(y, source.destination_height, source.texels.height);
    Blend rows;
    for (int v = down.first; v <= down.last; ++v) {
      Blend row;
      for (int u = across.first; u <= across.last; ++u) row.add(source.texels.load(u, v), across.weight(u));
      rows.add(row.mean(), down.weight(v));
    }
    return rows.mean();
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
