#pragma once

#include <cuda_fp16.h>

#include <cmath>
#include <cstring>

#include <cugfx/format.hpp>

namespace cugfx {

/// The stored bytes of one texel, from the lowest byte of `x` upwards.
using Texel = uint4;

namespace detail {

template <class To, class From>
__host__ __device__ To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// NaN gives 0.
__host__ __device__ inline float clamp_unit(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  if (value >= 1.0f) return 1.0f;
  return value > 0.0f ? value : 0.0f;
#endif
}

__host__ __device__ inline float power(float base, float exponent) {
#ifdef __CUDA_ARCH__
  // As `__powf`, without its handling of denormals, which doubles the cost of encoding sRGB.
  float result = 0;
  asm("lg2.approx.ftz.f32 %0, %1; mul.ftz.f32 %0, %0, %2; ex2.approx.ftz.f32 %0, %0;"
      : "=&f"(result)
      : "f"(base), "f"(exponent));
  return result;
#else
  return std::pow(base, exponent);
#endif
}

__host__ __device__ inline unsigned pack_unorm8(float4 color) {
  // Adding 2^23 leaves the rounded value in the low byte, at eight times the rate of a GPU's conversions.
  const auto round = [](float value) { return bits_as<unsigned>((clamp_unit(value) * 255.0f) + 0x1p23f); };
  const uint4 bytes{round(color.x), round(color.y), round(color.z), round(color.w)};
#ifdef __CUDA_ARCH__
  return __byte_perm(__byte_perm(bytes.x, bytes.y, 0x40), __byte_perm(bytes.z, bytes.w, 0x40), 0x5410);
#else
  return (bytes.x & 0xffU) | ((bytes.y & 0xffU) << 8U) | ((bytes.z & 0xffU) << 16U) | (bytes.w << 24U);
#endif
}

__host__ __device__ inline float4 unpack_unorm8(unsigned word) {
  const auto channel = [word](unsigned shift) { return static_cast<float>((word >> shift) & 0xffU) * (1.0f / 255.0f); };
  return {channel(0), channel(8), channel(16), channel(24)};
}

__host__ __device__ inline unsigned pack_halves(float low, float high) {
  const __half2_raw pair = __floats2half2_rn(low, high);
  return pair.x | (static_cast<unsigned>(pair.y) << 16U);
}

__host__ __device__ inline float unpack_half(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __half2float(__half_raw{static_cast<unsigned short>(bits)});
#else
  // The toolkit's host conversion is full of branches, and would be most of the cost of sampling.
  const unsigned shifted = (bits & 0x7fffU) << 13U;
  const float finite =
      shifted < (1U << 23U) ? static_cast<float>(bits & 0x3ffU) * 0x1p-24f : bits_as<float>(shifted + (112U << 23U));
  const unsigned magnitude = shifted < (31U << 23U) ? bits_as<unsigned>(finite) : shifted | (255U << 23U);
  return bits_as<float>(magnitude | ((bits & 0x8000U) << 16U));
#endif
}

/// Turns stored channels into RGBA, or back: missing colours read as 0 and a missing alpha as 1.
__host__ __device__ inline float4 reorder(FormatInfo info, float4 color) {
  if (info.channels == 1) return {color.x, 0.0f, 0.0f, 1.0f};
  return info.blue_first ? float4{color.z, color.y, color.x, color.w} : color;
}

/// Calls `action.operator()<format>()`, so that it is compiled once for each format.
template <class Action>
__host__ __device__ __forceinline__ void with_format(Format format, const Action& action) {
  switch (format) {
#define CUGFX_ROW(name, ...)                    \
  case Format::name:                            \
    action.template operator()<Format::name>(); \
    break;
    CUGFX_FORMATS(CUGFX_ROW)
#undef CUGFX_ROW
  }
}

}  // namespace detail

__host__ __device__ inline float linear_to_srgb(float linear) {
  const float value = detail::clamp_unit(linear);
  const float curve = (1.055f * detail::power(value, 1.0f / 2.4f)) - 0.055f;
  return value <= 0.0031308f ? value * 12.92f : curve;
}

__host__ __device__ inline float srgb_to_linear(float encoded) {
  return encoded <= 0.04045f ? encoded * (1.0f / 12.92f) : detail::power((encoded + 0.055f) * (1.0f / 1.055f), 2.4f);
}

/// From linear RGBA to stored bytes. 8-bit channels clamp to [0, 1] and round to nearest.
__host__ __device__ __forceinline__ Texel encode(Format format, float4 color) {
  const FormatInfo info = format_info(format);
  const float4 c = detail::reorder(info, color);
  switch (info.encoding) {
    case Encoding::unorm8:
      return {detail::pack_unorm8(c), 0, 0, 0};
    case Encoding::srgb8:
      return {detail::pack_unorm8({linear_to_srgb(c.x), linear_to_srgb(c.y), linear_to_srgb(c.z), c.w}), 0, 0, 0};
    case Encoding::float16:
      return {detail::pack_halves(c.x, c.y), detail::pack_halves(c.z, c.w), 0, 0};
    case Encoding::float32:
      break;
  }
  return detail::bits_as<Texel>(c);
}

/// From stored bytes to linear RGBA.
__host__ __device__ __forceinline__ float4 decode(Format format, Texel texel) {
  const FormatInfo info = format_info(format);
  auto c = detail::bits_as<float4>(texel);
  if (info.encoding == Encoding::float16) {
    c = {detail::unpack_half(texel.x), detail::unpack_half(texel.x >> 16U), detail::unpack_half(texel.y),
         detail::unpack_half(texel.y >> 16U)};
  } else if (info.encoding != Encoding::float32) {
    c = detail::unpack_unorm8(texel.x);
  }
  if (info.encoding == Encoding::srgb8) c = {srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z), c.w};
  return detail::reorder(info, c);
}

}  // namespace cugfx
