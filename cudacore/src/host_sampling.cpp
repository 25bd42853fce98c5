// Texture fetches for the host executor, by the rules of the CUDA programming guide.

#include <algorithm>
#include <array>

#include <cugfx/surface_view.hpp>
#include <cugfx/texture_view.hpp>

#include "descriptors.hpp"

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

float4 fetch(const TextureView& texture, int x, int y) {
  const auto texels = image_view<ConstSurfaceView>(texture.handle, {texture.width, texture.height}, texture.format);
  return texels.load(addressed(x, texture.width, texture.sampler.address),
                     addressed(y, texture.height, texture.sampler.address));
}

float4 mix(float4 a, float4 b, float weight) {
  const auto channel = [weight](float from, float to) { return weight == 0 ? from : from + ((to - from) * weight); };
  return {channel(a.x, b.x), channel(a.y, b.y), channel(a.z, b.z), channel(a.w, b.w)};
}

}  // namespace

float4 sample_on_host(const TextureView& texture, float u, float v) {
  if (texture.sampler.filter == cudaFilterModePoint) {
    return fetch(texture, static_cast<int>(std::floor(in_texels(u, texture.width, texture.sampler))),
                 static_cast<int>(std::floor(in_texels(v, texture.height, texture.sampler))));
  }
  const Taps x = taps_of(u, texture.width, texture.sampler);
  const Taps y = taps_of(v, texture.height, texture.sampler);
  const auto row = [&](int at) {
    return mix(fetch(texture, x.first, at), fetch(texture, x.first + 1, at), x.weight_of_second);
  };
  return mix(row(y.first), row(y.first + 1), y.weight_of_second);
}

float4 gather_on_host(const TextureView& texture, float u, float v, int channel) {
  const int x = taps_of(u, texture.width, texture.sampler).first;
  const int y = taps_of(v, texture.height, texture.sampler).first;
  const auto at = [&](int column, int row) {
    return bits_as<std::array<float, 4>>(fetch(texture, column, row))[static_cast<std::size_t>(channel) & 3U];
  };
  return {at(x, y + 1), at(x + 1, y + 1), at(x + 1, y), at(x, y)};
}

}  // namespace cugfx::detail
