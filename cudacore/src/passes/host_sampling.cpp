// Texture fetches for the host executor.

#include <algorithm>

#include <cugfx/surface_view.hpp>
#include <cugfx/texture_view.hpp>

namespace cugfx::detail {

namespace {

int addressed(int index, int size, cudaTextureAddressMode mode) {
  if (mode == cudaAddressModeBorder || (index >= 0 && index < size)) return index;
  if (mode == cudaAddressModeClamp) return std::clamp(index, 0, size - 1);
  const int period = mode == cudaAddressModeMirror ? 2 * size : size;
  const int wrapped = ((index % period) + period) % period;
  return wrapped < size ? wrapped : period - 1 - wrapped;
}

/// A texel beyond a face's edge is on the next face.
int3 on_cube(int3 at, int side) {
  const auto centre = [side](int index) { return (static_cast<float>(index) + 0.5f) / static_cast<float>(side); };
  const FacePoint point = FacePoint::toward(FacePoint{at.z, centre(at.x), centre(at.y)}.direction());
  const auto index = [side](float coordinate) {
    return std::min(static_cast<int>(clamp_unit(coordinate) * static_cast<float>(side)), side - 1);
  };
  return {index(point.u), index(point.v), point.face};
}

[[gnu::always_inline]] inline float4 fetch(const TextureView& texture, int3 at, int layer, int level) {
  const ConstSurfaceView texels{at_level(texture, level), texture.handle + level_offset(texture, level)};
  const cudaTextureAddressMode mode = texture.sampler.address;
  if (texture.kind == ArrayKind::cube) {
    at = on_cube(at, texels.width);
    return texels.load(at.x, at.y,
                       at.z + (faces_of_a_cube * std::clamp(layer, 0, (texels.depth / faces_of_a_cube) - 1)));
  }
  const int z =
      texture.kind == ArrayKind::volume ? addressed(at.z, texels.depth, mode) : std::clamp(layer, 0, texels.depth - 1);
  return texels.load(addressed(at.x, texels.width, mode), addressed(at.y, texels.height, mode), z);
}

}  // namespace

float4 fetch_on_host(const TextureView& texture, int3 at, int layer, int level) {
  return fetch(texture, at, layer, level);
}

[[gnu::flatten]] float4 sample_on_host(const TextureView& texture, float3 at, int layer, float level) {
  float4 color{};
  const auto filter_first_level = [&](const TextureView& known) {
    color = filter_level(known, known.sampler, blends(known), at,
                         [&](int x, int y, int /*z*/) { return fetch(known, {x, y, 0}, 0, 0); });
  };
  if (level == 0 && with_common_format(texture, filter_first_level)) return color;
  return filter_in_code(texture, at, layer, level);
}

}  // namespace cugfx::detail
