// Texture fetches for the host executor, by the rules of the CUDA programming guide.

#include <algorithm>
#include <array>

#include <cugfx/surface_view.hpp>
#include <cugfx/texture_view.hpp>

namespace cugfx::detail {

namespace {

/// The two texels on one axis that a filtered fetch blends.
struct Taps {
  int first;
  float weight_of_second;
};

float in_texels(float coordinate, int size, const Sampler& sampler) {
  constexpr float farthest = 0x1p30f;
  const float scaled = sampler.normalized ? coordinate * static_cast<float>(size) : coordinate;
  return std::isnan(scaled) ? 0.0f : std::clamp(scaled, -farthest, farthest);
}

Taps taps_of(float coordinate, int size, const Sampler& sampler) {
  // The hardware keeps eight fractional bits.
  const auto fixed = static_cast<std::int64_t>(std::floor(((in_texels(coordinate, size, sampler) - 0.5) * 256) + 0.5));
  return {static_cast<int>(fixed >> 8), static_cast<float>(fixed & 255) / 256.0f};
}

int addressed(int index, int size, cudaTextureAddressMode mode) {
  if (mode == cudaAddressModeClamp) return std::clamp(index, 0, size - 1);
  if (mode == cudaAddressModeBorder) return index;
  const int period = mode == cudaAddressModeMirror ? 2 * size : size;
  const int wrapped = ((index % period) + period) % period;
  return wrapped < size ? wrapped : period - 1 - wrapped;
}

/// The four texels around a point, in reading order.
struct Neighbours {
  const TextureView& texture;
  int x;
  int y;
  std::array<float4, 4>& colors;

  template <Format Stored>
  void operator()() const {
    const ConstSurfaceView texels{texture.handle, texture.width, texture.height, Stored};
    const auto column = [&](int at) { return addressed(at, texture.width, texture.sampler.address); };
    const auto row = [&](int at) { return addressed(at, texture.height, texture.sampler.address); };
    colors = {texels.load(column(x), row(y)), texels.load(column(x + 1), row(y)), texels.load(column(x), row(y + 1)),
              texels.load(column(x + 1), row(y + 1))};
  }
};

[[gnu::flatten]] std::array<float4, 4> neighbours(const TextureView& texture, int x, int y) {
  std::array<float4, 4> colors{};
  with_format(texture.format, Neighbours{texture, x, y, colors});
  return colors;
}

float4 mix(float4 a, float4 b, float weight) {
  const auto channel = [weight](float from, float to) { return weight == 0 ? from : from + ((to - from) * weight); };
  return {channel(a.x, b.x), channel(a.y, b.y), channel(a.z, b.z), channel(a.w, b.w)};
}

}  // namespace

float4 sample_on_host(const TextureView& texture, float u, float v) {
  if (texture.sampler.filter == cudaFilterModePoint) {
    return neighbours(texture, static_cast<int>(std::floor(in_texels(u, texture.width, texture.sampler))),
                      static_cast<int>(std::floor(in_texels(v, texture.height, texture.sampler))))[0];
  }
  const Taps x = taps_of(u, texture.width, texture.sampler);
  const Taps y = taps_of(v, texture.height, texture.sampler);
  const std::array<float4, 4> c = neighbours(texture, x.first, y.first);
  return mix(mix(c[0], c[1], x.weight_of_second), mix(c[2], c[3], x.weight_of_second), y.weight_of_second);
}

float4 gather_on_host(const TextureView& texture, float u, float v, int channel) {
  const std::array<float4, 4> c = neighbours(texture, taps_of(u, texture.width, texture.sampler).first,
                                             taps_of(v, texture.height, texture.sampler).first);
  const auto of = [channel](float4 color) {
    return bits_as<std::array<float, 4>>(color)[static_cast<std::size_t>(channel) & 3U];
  };
  return {of(c[2]), of(c[3]), of(c[1]), of(c[0])};
}

}  // namespace cugfx::detail
