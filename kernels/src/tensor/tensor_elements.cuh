#pragma once

// Converts the numbers of a tensor and reads them, whatever their type and strides.

#include <cuda_bf16.h>

#include <limits>

#include "base/linear_memory.hpp"
#include "base/texel_runs.cuh"

namespace cugfx::kernels {

/// Stands for `bool`, since a tensor may hold any byte there.
enum class Truth : std::uint8_t {};

/// Calls `action(T{})` with the element's type.
template <class Action>
__host__ __device__ __forceinline__ void with_type_of(Element element, const Action& action) {
  // clang-format off
  switch (element) {
    case Element::uint8: action(std::uint8_t{}); break;
    case Element::uint16: action(std::uint16_t{}); break;
    case Element::half: action(__half{}); break;
    case Element::float32: action(float{}); break;
    case Element::bfloat16: action(__nv_bfloat16{}); break;
    case Element::float64: action(double{}); break;
    case Element::boolean: action(Truth{}); break;
    case Element::int8: action(std::int8_t{}); break;
    case Element::int16: action(std::int16_t{}); break;
    case Element::int32: action(std::int32_t{}); break;
    case Element::int64: action(std::int64_t{}); break;
    case Element::uint32: action(std::uint32_t{}); break;
    case Element::uint64: action(std::uint64_t{}); break;
  }
  // clang-format on
}

template <class Number, class T>
__host__ __device__ __forceinline__ Number to_number(T element) {
  if constexpr (std::is_same_v<T, Truth>) {
    return element != Truth{} ? 1 : 0;
  } else if constexpr (std::is_class_v<T>) {
    return static_cast<float>(element);
  } else {
    return static_cast<Number>(element);
  }
}

template <class T>
inline constexpr T lowest_of = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T highest_of = std::numeric_limits<T>::max();

/// An integer is rounded to nearest and held within its type's range. NaN gives it 0.
template <class T, class Number>
__host__ __device__ __forceinline__ T to_element(Number value) {
  if constexpr (std::is_same_v<T, Truth>) {
    return static_cast<Truth>(value >= Number{0.5} || value <= Number{-0.5});
  } else if constexpr (std::is_integral_v<T>) {
    if (value >= static_cast<Number>(highest_of<T>)) return highest_of<T>;
    if (value > static_cast<Number>(lowest_of<T>)) return static_cast<T>(rint(value));
    return value < 0 ? lowest_of<T> : T{};
  } else if constexpr (std::is_class_v<T>) {
    return T(static_cast<float>(value));
  } else {
    return static_cast<T>(value);
  }
}

/// Says how a tensor's numbers stand for colours: `low` for 0, and `low + length` for 1.
struct Scale {
  /// An image of integers takes the numbers themselves, unless a range is given.
  template <bool Writable>
  __host__ __device__ Scale(const StridedMemory<Writable>& tensor, bool as_they_are)
      : low(tensor.range.low), length(tensor.range.high - tensor.range.low) {
    if (length != 0) return;
    low = 0;
    length = as_they_are ? 1 : white_of(tensor.element);
  }

  float low;
  float length;
};

template <class T, bool Writable>
__host__ __device__ __forceinline__ T* pixel_at(const StridedMemory<Writable>& tensor, int x, int y) {
  return static_cast<T*>(tensor.data) + (x * tensor.x_step) + (y * tensor.y_step);
}

/// The numbers of a run of four pixels, as `values[channel][pixel]`.
struct RunValues {
  float values[4][four];
};

/// Tells whether the numbers of a row lie one after another, pixel by pixel.
template <bool Writable>
__host__ __device__ __forceinline__ bool has_packed_rows(const StridedMemory<Writable>& tensor) {
  return tensor.x_step == tensor.channels && tensor.channel_step == 1;
}

/// A run of pixels that lie one after another, or that do so in each channel's plane, is as many quads as it has
/// channels. This tells whether it is, and gives the distance between them.
template <class T, bool Writable>
__host__ __device__ __forceinline__ bool find_quads(const StridedMemory<Writable>& tensor, std::ptrdiff_t& step) {
  const bool planar = tensor.x_step == 1;
  step = planar && tensor.channels > 1 ? tensor.channel_step : four;
  const auto offsets =
      reinterpret_cast<std::uintptr_t>(tensor.data) | (static_cast<std::uintptr_t>(tensor.y_step | step) * sizeof(T));
  return sizeof(T) <= sizeof(float) && offsets % sizeof(Quad<T>) == 0 && (planar || has_packed_rows(tensor));
}

/// Calls `match(channel, pixel, quad, place)` for each number of a run whose pixels lie one after another.
template <class Match>
__host__ __device__ __forceinline__ void for_packed_numbers(int channels, const Match& match) {
  const auto match_all = [&](int count) CUGFX_IN_LINE {
    CUGFX_UNROLLED
    for (int number = 0; number < 4 * four; ++number) {
      if (number < count * four) match(number % count, number / count, number / four, number % four);
    }
  };
  if (channels == 2) match_all(2);
  if (channels == 3) match_all(3);
  if (channels == 4) match_all(4);
}

/// Pixels past `width` repeat the last one.
__host__ __device__ __forceinline__ RunValues read_values(const Strided& tensor, int x, int y, int width) {
  RunValues sorted{};
  with_type_of(tensor.element, [&]<class T>(T /*type*/) CUGFX_IN_LINE {
    const T* first = pixel_at<const T>(tensor, x, y);
    const auto read_all = [&](const auto& quad_at) CUGFX_IN_LINE {
      Quad<T> quads[4]{};
      CUGFX_UNROLLED
      for (int index = 0; index < 4; ++index) {
        if (index < tensor.channels) quads[index] = quad_at(index);
      }
      CUGFX_UNROLLED
      for (int number = 0; number < 4 * four; ++number)
        sorted.values[number / four][number % four] = to_number<float>(quads[number / four].elements[number % four]);
    };
    std::ptrdiff_t step = 0;
    if (!find_quads<T>(tensor, step) || x + four > width) {
      read_all([&](int channel) CUGFX_IN_LINE {
        const auto at = [&](int pixel) {
          return first[((x + pixel < width ? pixel : width - 1 - x) * tensor.x_step) + (channel * tensor.channel_step)];
        };
        return Quad<T>{{at(0), at(1), at(2), at(3)}};
      });
      return;
    }
    read_all([&](int index) { return *reinterpret_cast<const Quad<T>*>(first + (index * step)); });
    const RunValues packed = sorted;
    if (tensor.x_step != 1)
      for_packed_numbers(tensor.channels, [&](int channel, int pixel, int quad, int place) {
        sorted.values[channel][pixel] = packed.values[quad][place];
      });
  });
  return sorted;
}

}  // namespace cugfx::kernels
