#include "yuv/yuv_frame.hpp"

#include <array>
#include <bit>

namespace cugfx::kernels {

namespace {

/// Follows the definitions in ITU-R BT.601, BT.709 and BT.2020.
Conversion conversion_of(const YuvLayout& layout, Element element) {
  constexpr std::array<float2, 3> red_and_blue_shares{{{0.299f, 0.114f}, {0.2126f, 0.0722f}, {0.2627f, 0.0593f}}};
  const auto [red, blue] = red_and_blue_shares.at(static_cast<std::size_t>(layout.matrix));
  const float green = 1 - red - blue;
  const float step = element == Element::uint8 ? 1 : 4;
  const bool limited = layout.range == YuvRange::limited;
  const float largest = (256 * step) - 1;
  const float luma_span = limited ? 219 * step : largest;
  const float chroma_span = limited ? 224 * step : largest;
  const float red_from_v = 2 * (1 - red) / chroma_span;
  const float blue_from_u = 2 * (1 - blue) / chroma_span;
  return {.black = limited ? 16 * step : 0,
          .neutral = 128 * step,
          .luma_span = luma_span,
          .shares = {red, green, blue},
          .luma_gain = 1 / luma_span,
          .red_from_v = red_from_v,
          .green_from_u = -blue_from_u * blue / green,
          .green_from_v = -red_from_v * red / green,
          .blue_from_u = blue_from_u,
          .u_from_blue = 1 / blue_from_u,
          .v_from_red = 1 / red_from_v};
}

ChromaSiting siting_of(const YuvLayout& layout) {
  if (layout.siting != ChromaSiting::standard) return layout.siting;
  if (layout.matrix == YuvMatrix::bt2020) return ChromaSiting::top_left;
  return layout.matrix == YuvMatrix::bt601 && layout.range == YuvRange::full ? ChromaSiting::center
                                                                             : ChromaSiting::left;
}

}  // namespace

template <bool Writable>
LaidOut<Writable, Frame> frame_of(const LinearMemory<Writable>& memory, const Image& image, const YuvLayout& layout) {
  const Element element = memory.element();
  if (element != Element::uint8 && element != Element::uint16)
    detail::fail(ErrorCode::unsupported_format, image.name(),
                 "a YUV frame has uint8_t (NV12) or uint16_t (P010) elements");
  if (layout.matrix > YuvMatrix::bt2020 || layout.siting > ChromaSiting::center)
    detail::fail(ErrorCode::invalid_argument, "layout", "its matrix or siting is not one that cugfx knows");
  const auto make = [layout, element, srgb = holds_srgb(layout.transfer, image)](std::byte* data, Extent extent,
                                                                                 const RequireCount& need) {
    const std::size_t row = extent.width + (extent.width % 2);
    const std::size_t pitch = pitch_or(layout.row_pitch, row, "row pitch");
    const std::size_t chroma_rows = (extent.height + 1) / 2;
    // The size is worked out in floating point, so that no pitch can make it wrap.
    const auto rows = [pitch](std::size_t count) { return static_cast<double>(count) * static_cast<double>(pitch); };
    if (!extent.empty()) need(rows(extent.height));
    const std::size_t chroma_offset = pitch_or(layout.chroma_offset, pitch * extent.height, "chroma offset");
    if (!extent.empty()) need(static_cast<double>(chroma_offset) + rows(chroma_rows - 1) + static_cast<double>(row));
    const bool aligned = (pitch | chroma_offset | (std::bit_cast<std::size_t>(data) / size_of(element))) % 4 == 0;
    return Frame{data,
                 pitch,
                 chroma_offset,
                 layout.flip,
                 srgb,
                 aligned,
                 extent.width % 4 == 0,
                 siting_of(layout),
                 conversion_of(layout, element)};
  };
  return {memory, detail::RawSlice(image), make};
}

template LaidOut<false, Frame> frame_of(const Input&, const Image&, const YuvLayout&);
template LaidOut<true, Frame> frame_of(const Output&, const Image&, const YuvLayout&);

}  // namespace cugfx::kernels
