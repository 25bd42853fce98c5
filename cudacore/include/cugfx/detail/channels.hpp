#pragma once

// Conversions between floats and each way of storing channels. They cast with the compilers' built-in, because CCCL's
// header for it would add a fifth to the time that each of a user's files takes to compile.

#include <cuda_fp16.h>

#include <cmath>
#include <cstring>

#include <cugfx/detail/inlining.hpp>
#include <cugfx/format.hpp>

namespace cugfx::detail {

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

/// Builds a word from the bytes of two others, which are numbered 0 to 7. Each hexadecimal digit of `picks` gives one.
__host__ __device__ inline unsigned pick_bytes(unsigned low, unsigned high, unsigned picks) {
#ifdef __CUDA_ARCH__
  return __byte_perm(low, high, picks);
#else
  const std::uint64_t both = low | (std::uint64_t{high} << 32U);
  const auto byte = [=](unsigned at) { return ((both >> (8 * ((picks >> (4 * at)) & 7U))) & 0xffU) << (8 * at); };
  return static_cast<unsigned>(byte(0) | byte(1) | byte(2) | byte(3));
#endif
}

/// These gather the low bytes of four words, and the low halves of two.
__host__ __device__ inline unsigned join_bytes(unsigned a, unsigned b, unsigned c, unsigned d) {
  return pick_bytes(pick_bytes(a, b, 0x40), pick_bytes(c, d, 0x40), 0x5410);
}
__host__ __device__ inline unsigned join_halves(unsigned a, unsigned b) { return pick_bytes(a, b, 0x5410); }

/// Leaves `value * scale`, rounded, in the low 23 bits. Adding 2^23 does that at eight times the rate of a GPU's
/// conversions. The product must not be negative.
__host__ __device__ inline unsigned round_in_low_bits(float value, float scale) {
  return __builtin_bit_cast(unsigned, (value * scale) + 0x1p23f);
}

/// Gives one of the `Bytes`-wide unsigned numbers in a word, times `step`.
template <unsigned Bytes>
__host__ __device__ inline float number_in(unsigned word, unsigned index, float step) {
#ifdef __CUDA_ARCH__
  // This reverses the trick in `round_in_low_bits`, and likewise avoids the GPU's slow conversions.
  const unsigned picks = Bytes == 1 ? 0x3004 + index : 0x3054 + (0x22 * index);
  return fmaf(__builtin_bit_cast(float, pick_bytes(__builtin_bit_cast(unsigned, 0x1p23f), word, picks)), step,
              -0x1p23f * step);
#else
  return static_cast<float>((word >> (8 * Bytes * index)) & ((1U << (8 * Bytes)) - 1)) * step;
#endif
}

__host__ __device__ inline unsigned pack_unorm8(float4 c) {
  const auto round = [](float value) { return round_in_low_bits(clamp_unit(value), 255); };
  return join_bytes(round(c.x), round(c.y), round(c.z), round(c.w));
}

__host__ __device__ inline unsigned pack_unorm16(float low, float high) {
  return join_halves(round_in_low_bits(clamp_unit(low), 65535), round_in_low_bits(clamp_unit(high), 65535));
}

__host__ __device__ inline float4 unpack_bytes(unsigned word, float step) {
  return {number_in<1>(word, 0, step), number_in<1>(word, 1, step), number_in<1>(word, 2, step),
          number_in<1>(word, 3, step)};
}

__host__ __device__ inline float4 unpack_shorts(uint4 words, float step) {
  return {number_in<2>(words.x, 0, step), number_in<2>(words.x, 1, step), number_in<2>(words.y, 0, step),
          number_in<2>(words.y, 1, step)};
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
  const float finite = shifted < (1U << 23U) ? static_cast<float>(bits & 0x3ffU) * 0x1p-24f
                                             : __builtin_bit_cast(float, shifted + (112U << 23U));
  const unsigned magnitude = shifted < (31U << 23U) ? __builtin_bit_cast(unsigned, finite) : shifted | (255U << 23U);
  return __builtin_bit_cast(float, magnitude | ((bits & 0x8000U) << 16U));
#endif
}

/// NaN gives 0.
__host__ __device__ inline float clamp_to(float value, float lowest, float highest) {
  if (value > 0) return fminf(value, highest);
  return value < 0 ? fmaxf(value, lowest) : 0;
}

/// Divides by a constant as exactly as `/` does for the small whole numbers in texels, at a third of its cost on a GPU.
__host__ __device__ inline float divide(float whole, float divisor, float reciprocal) {
#ifdef __CUDA_ARCH__
  const float estimate = whole * reciprocal;
  return fmaf(fmaf(-estimate, divisor, whole), reciprocal, estimate);
#else
  return reciprocal == 1 ? whole : whole / divisor;
#endif
}

/// Describes channels of 8 or 16 bits, each of which stores `scale` times its value as a whole number.
struct NarrowChannels {
  unsigned bits;
  float scale;
  float lowest;
  float highest;

  __host__ __device__ static NarrowChannels of(Encoding encoding) {
    using enum Encoding;
    const unsigned bits = encoding >= unorm16 ? 16 : 8;
    const bool normalized = encoding == snorm8 || encoding == snorm16;
    const bool is_signed = encoding == snorm8 || encoding == sint8 || encoding == snorm16 || encoding == sint16;
    const auto highest = static_cast<float>((1U << (is_signed ? bits - 1 : bits)) - 1);
    const float most_negative = normalized ? -highest : -highest - 1;
    return {bits, normalized ? highest : 1, is_signed ? most_negative : 0, highest};
  }

  [[nodiscard]] __host__ __device__ uint4 pack(float4 c) const {
    const auto channel = [this](float value) {
      // This is `round_in_low_bits` for numbers of either sign.
      return __builtin_bit_cast(unsigned, clamp_to(value * scale, lowest, highest) + 0x1.8p23f) & ((1U << bits) - 1);
    };
    const unsigned low = channel(c.x) | (channel(c.y) << bits);
    const unsigned high = channel(c.z) | (channel(c.w) << bits);
    return bits == 8 ? uint4{low | (high << 16U), 0, 0, 0} : uint4{low, high, 0, 0};
  }

  [[nodiscard]] __host__ __device__ float4 unpack(uint4 words) const {
    float step = bits == 8 ? 1.0f / 127 : 1.0f / 32767;
    if (scale == 1) step = 1;
    const auto channel = [&](unsigned word) {
      const unsigned top = word << (32 - bits);
      const int whole = lowest < 0 ? static_cast<int>(top) >> (32 - bits) : static_cast<int>(top >> (32 - bits));
      return divide(fmaxf(static_cast<float>(whole), lowest), scale, step);
    };
    const unsigned high = bits == 8 ? words.x >> 16U : words.y;
    return {channel(words.x), channel(words.x >> bits), channel(high), channel(high >> bits)};
  }
};

__host__ __device__ inline unsigned round_unsigned(float value, float highest) {
  return static_cast<unsigned>(rintf(clamp_to(value, 0, highest)));
}

/// Encodes a value as an unsigned float with five bits of exponent and `bits` bits of fraction.
__host__ __device__ inline unsigned pack_small_float(float value, unsigned bits) {
  const auto steps = static_cast<float>(1U << bits);
  const float held = clamp_to(value, 0, 65536 - (32768 / steps));
  if (held < 0x1p-14f) return round_unsigned(held * 0x1p14f * steps, steps);
  return (__builtin_bit_cast(unsigned, held) - (112U << 23U) + (1U << (22 - bits))) >> (23 - bits);
}

/// Encodes RGB as three 9-bit fractions that share the smallest exponent with which the largest of them fits.
__host__ __device__ inline unsigned pack_shared_exponent(float4 c) {
  const float largest = fmaxf(clamp_to(fmaxf(c.x, fmaxf(c.y, c.z)), 0, 65408), 0x1p-16f);
  const unsigned exponent = ((__builtin_bit_cast(unsigned, largest) + (1U << 14U)) >> 23U) - 111;
  const auto per_step = __builtin_bit_cast(float, (151 - exponent) << 23U);
  const auto fraction = [per_step](float value) { return round_unsigned(value * per_step, 511); };
  return fraction(c.x) | (fraction(c.y) << 9U) | (fraction(c.z) << 18U) | (exponent << 27U);
}

/// Packs a colour in one of the encodings that `encode` does not handle inline.
CUGFX_OUT_OF_LINE uint4 pack_channels(Encoding encoding, float4 c) {
  const auto whole = [encoding](float value) {
    const bool is_signed = encoding == Encoding::sint32;
    if (value >= (is_signed ? 0x1p31f : 0x1p32f)) return is_signed ? ~0U >> 1U : ~0U;
    return static_cast<unsigned>(llrintf(clamp_to(value, is_signed ? -0x1p31f : 0, 0x1p32f)));
  };
  const auto ten_bits = [c](float color_scale, float alpha_scale) {
    const auto color = [color_scale](float value) { return round_unsigned(value * color_scale, 1023); };
    return color(c.x) | (color(c.y) << 10U) | (color(c.z) << 20U) | (round_unsigned(c.w * alpha_scale, 3) << 30U);
  };
  switch (encoding) {
    case Encoding::uint32:
    case Encoding::sint32:
      return {whole(c.x), whole(c.y), whole(c.z), whole(c.w)};
    case Encoding::unorm10:
      return {ten_bits(1023, 3), 0, 0, 0};
    case Encoding::uint10:
      return {ten_bits(1, 1), 0, 0, 0};
    case Encoding::float11:
      return {pack_small_float(c.x, 6) | (pack_small_float(c.y, 6) << 11U) | (pack_small_float(c.z, 5) << 22U), 0, 0,
              0};
    case Encoding::float9e5:
      return {pack_shared_exponent(c), 0, 0, 0};
    case Encoding::unorm24:
      return {round_unsigned(c.x * 16777215.0f, 16777215.0f), 0, 0, 0};
    // These two are common enough for code in which the widths are constants.
    case Encoding::snorm8:
      return NarrowChannels::of(Encoding::snorm8).pack(c);
    case Encoding::snorm16:
      return NarrowChannels::of(Encoding::snorm16).pack(c);
    default:
      return NarrowChannels::of(encoding).pack(c);
  }
}

CUGFX_OUT_OF_LINE float4 unpack_channels(Encoding encoding, uint4 words) {
  const auto field = [word = words.x](unsigned first, unsigned bits) { return (word >> first) & ((1U << bits) - 1); };
  const auto number = [&](unsigned first, unsigned bits) { return static_cast<float>(field(first, bits)); };
  const auto fraction = [&](unsigned first, unsigned bits) {
    const auto largest = static_cast<float>((1U << bits) - 1);
    return divide(number(first, bits), largest, 1 / largest);
  };
  const auto whole = [encoding](unsigned word) {
    return encoding == Encoding::sint32 ? static_cast<float>(static_cast<int>(word)) : static_cast<float>(word);
  };
  switch (encoding) {
    case Encoding::uint32:
    case Encoding::sint32:
      return {whole(words.x), whole(words.y), whole(words.z), whole(words.w)};
    case Encoding::unorm10:
      return {fraction(0, 10), fraction(10, 10), fraction(20, 10), fraction(30, 2)};
    case Encoding::uint10:
      return {number(0, 10), number(10, 10), number(20, 10), number(30, 2)};
    case Encoding::float11:
      return {unpack_half(field(0, 11) << 4U), unpack_half(field(11, 11) << 4U), unpack_half(field(22, 10) << 5U), 1};
    case Encoding::float9e5: {
      const auto step = __builtin_bit_cast(float, (field(27, 5) + 103) << 23U);
      return {number(0, 9) * step, number(9, 9) * step, number(18, 9) * step, 1};
    }
    case Encoding::unorm24:
      return {number(0, 24) / 16777215.0f, 0, 0, 1};
    case Encoding::snorm8:
      return NarrowChannels::of(Encoding::snorm8).unpack(words);
    case Encoding::snorm16:
      return NarrowChannels::of(Encoding::snorm16).unpack(words);
    default:
      return NarrowChannels::of(encoding).unpack(words);
  }
}

}  // namespace cugfx::detail
