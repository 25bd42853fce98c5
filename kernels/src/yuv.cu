#include <array>
#include <bit>

#include "draft.hpp"
#include "linear_memory.cuh"

namespace cugfx::kernels {

namespace {

/// The coefficients that turn YUV code values into R'G'B'.
struct Conversion {
  float black;
  float neutral;
  float luma_gain;
  float red_from_v;
  float green_from_u;
  float green_from_v;
  float blue_from_u;
};

/// Follows the definitions in ITU-R BT.601, BT.709 and BT.2020.
Conversion conversion_of(const YuvLayout& layout, Element element) {
  constexpr std::array<float2, 3> red_and_blue_weights{{{0.299f, 0.114f}, {0.2126f, 0.0722f}, {0.2627f, 0.0593f}}};
  const auto [red, blue] = red_and_blue_weights.at(static_cast<std::size_t>(layout.matrix));
  const float green = 1 - red - blue;
  const float step = element == Element::uint8 ? 1 : 4;
  const bool limited = layout.range == YuvRange::limited;
  const float largest = (256 * step) - 1;
  const float chroma_gain = 1 / (limited ? 224 * step : largest);
  const float red_from_v = 2 * (1 - red) * chroma_gain;
  const float blue_from_u = 2 * (1 - blue) * chroma_gain;
  return {limited ? 16 * step : 0,
          128 * step,
          1 / (limited ? 219 * step : largest),
          red_from_v,
          -blue_from_u * blue / green,
          -red_from_v * red / green,
          blue_from_u};
}

ChromaSiting siting_of(const YuvLayout& layout) {
  if (layout.siting != ChromaSiting::standard) return layout.siting;
  if (layout.matrix == YuvMatrix::bt2020) return ChromaSiting::top_left;
  return layout.matrix == YuvMatrix::bt601 && layout.range == YuvRange::full ? ChromaSiting::center
                                                                             : ChromaSiting::left;
}

struct Frame {
  Elements elements;
  std::size_t pitch;
  std::size_t chroma_offset;
  int width;
  int height;
  bool flip;
  bool srgb;
  /// This is true if every pair of samples is aligned to its size, so that one load can read it.
  bool aligned;
  ChromaSiting siting;
  Conversion conversion;
};

template <class T>
struct ReadFrame {
  using makes_runs = void;

  /// Reads two neighbouring samples. Rows hold an even number of them, and a pair past the end repeats the last one.
  __host__ __device__ static int2 pair_at(const Frame& frame, std::size_t plane, int x, int row) {
    using Pair = std::conditional_t<sizeof(T) == 1, uchar2, ushort2>;
    const auto column = static_cast<std::size_t>(x < frame.width ? x : (frame.width - 1) & ~1);
    const T* first = &frame.elements.at<const T>(plane + (static_cast<std::size_t>(row) * frame.pitch) + column);
    Pair pair;
    if (frame.aligned) {
      memcpy(&pair, __builtin_assume_aligned(first, sizeof pair), sizeof pair);
    } else {
      pair = {first[0], first[1]};
    }
    // P010 has its ten bits at the top.
    constexpr unsigned unused_bits = sizeof(T) == 1 ? 0 : 6;
    return {pair.x >> unused_bits, pair.y >> unused_bits};
  }

  /// Chroma is blended in quarters on each axis. `near` and `far` have been blended down the rows already.
  __host__ __device__ static float4 convert(const Frame& frame, int luma_code, float2 near, float2 far,
                                            float far_quarters) {
    const Conversion& to = frame.conversion;
    const float luma = (static_cast<float>(luma_code) - to.black) * to.luma_gain;
    const float u = ((((4 - far_quarters) * near.x) + (far_quarters * far.x)) / 16) - to.neutral;
    const float v = ((((4 - far_quarters) * near.y) + (far_quarters * far.y)) / 16) - to.neutral;
    const float4 color{detail::clamp_unit(luma + (to.red_from_v * v)),
                       detail::clamp_unit(luma + (to.green_from_u * u) + (to.green_from_v * v)),
                       detail::clamp_unit(luma + (to.blue_from_u * u)), 1};
    return frame.srgb ? srgb_to_linear(color) : color;
  }

  __host__ __device__ detail::PixelRun operator()(int x, int row, const Frame& frame) const {
    const int y = frame.flip ? frame.height - 1 - row : row;
    const int beyond = (y / 2) + (y % 2 == 0 ? -1 : 1);
    const int far_row = beyond < 0 || 2 * beyond >= frame.height ? y / 2 : beyond;
    const int far_quarters = frame.siting == ChromaSiting::top_left ? 2 * (y % 2) : 1;
    const auto chroma_at = [&](int column) {
      const int2 near = pair_at(frame, frame.chroma_offset, column, y / 2);
      const int2 far = pair_at(frame, frame.chroma_offset, column, far_row);
      return float2{static_cast<float>(((4 - far_quarters) * near.x) + (far_quarters * far.x)),
                    static_cast<float>(((4 - far_quarters) * near.y) + (far_quarters * far.y))};
    };
    const int2 lumas[] = {pair_at(frame, 0, x, y), pair_at(frame, 0, x + 2, y)};
    const float2 chromas[] = {chroma_at(x), chroma_at(x + 2), chroma_at(x + 4)};
    const bool centered = frame.siting == ChromaSiting::center;
    const float2 before = centered && x > 0 ? chroma_at(x - 2) : chromas[0];
    const float from_left = centered ? 1 : 0;
    const float from_right = centered ? 1 : 2;
    return {{convert(frame, lumas[0].x, chromas[0], before, from_left),
             convert(frame, lumas[0].y, chromas[0], chromas[1], from_right),
             convert(frame, lumas[1].x, chromas[1], chromas[0], from_left),
             convert(frame, lumas[1].y, chromas[1], chromas[2], from_right)}};
  }
};

}  // namespace

Pass<> yuv_to_image(Commands& commands, const Image& destination, const Input& source, const YuvLayout& layout) {
  if (source.element() != Element::uint8 && source.element() != Element::uint16) {
    detail::fail(ErrorCode::unsupported_format, destination.name(),
                 "a YUV frame has uint8_t (NV12) or uint16_t (P010) elements");
  }
  require_fractions(destination);
  if (layout.matrix > YuvMatrix::bt2020 || layout.siting > ChromaSiting::center)
    detail::fail(ErrorCode::invalid_argument, "layout", "its matrix or siting is not one that cugfx knows");
  const auto make = [layout, srgb = holds_srgb(layout.transfer, destination)](Elements elements, Extent extent,
                                                                              const RequireCount& need) {
    const std::size_t row = extent.width + (extent.width % 2);
    const std::size_t pitch = pitch_or(layout.row_pitch, row, "row pitch");
    const std::size_t chroma_rows = (extent.height + 1) / 2;
    // The size is worked out in floating point, so that no pitch can make it wrap.
    const auto rows = [pitch](std::size_t count) { return static_cast<double>(count) * static_cast<double>(pitch); };
    if (!extent.empty()) need(rows(extent.height));
    const std::size_t chroma_offset = pitch_or(layout.chroma_offset, pitch * extent.height, "chroma offset");
    if (!extent.empty()) need(static_cast<double>(chroma_offset) + rows(chroma_rows - 1) + static_cast<double>(row));
    return Frame{
        elements,
        pitch,
        chroma_offset,
        static_cast<int>(extent.width),
        static_cast<int>(extent.height),
        layout.flip,
        srgb,
        (pitch | chroma_offset | (std::bit_cast<std::size_t>(elements.data) / size_of(elements.element))) % 2 == 0,
        siting_of(layout),
        conversion_of(layout, elements.element)};
  };
  const LaidOut<false, Frame> frame{source, detail::RawSlice(destination), make};
  return add_as(commands, "yuv_to_image",
                source.element() == Element::uint8
                    ? Draft().for_each_pixel(destination, ReadFrame<std::uint8_t>{}, frame)
                    : Draft().for_each_pixel(destination, ReadFrame<std::uint16_t>{}, frame));
}

}  // namespace cugfx::kernels
