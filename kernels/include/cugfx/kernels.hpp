#pragma once

// Ready-made passes for common work on images. Each function records into a `Graph`, or runs at once on an `Immediate`.
// The passes run on every executor and follow a resize, and code that calls them needs no CUDA compiler.

#include <cugfx/commands.hpp>

namespace cugfx::kernels {

enum class Element : std::uint8_t { uint8, uint16, half, float32 };

/// The linear memory that a pass reads (`Input`) or writes (`Output`). It converts from a 1D buffer or slice, which the
/// pass keeps alive. It also converts from a span of memory that the executor can reach, such as another library's
/// tensor. You must keep that memory alive, and a span keeps the graph off the `in_queue` executor.
template <bool Writable>
class LinearMemory {
 public:
  template <class T>
    requires(!Writable || !std::is_const_v<T>)
  LinearMemory(const Slice<T>& slice) : slice_(slice), element_(element_of<std::remove_const_t<T>>()) {}
  template <class T>
    requires(!Writable || !std::is_const_v<T>)
  LinearMemory(std::span<T> span) : foreign_(std::as_bytes(span)), element_(element_of<std::remove_const_t<T>>()) {}

  /// These three are for cugfx's internal use. The slice is null if the memory was given as a span.
  [[nodiscard]] const detail::RawSlice& slice() const { return slice_; }
  [[nodiscard]] std::span<const std::byte> foreign() const { return foreign_; }
  [[nodiscard]] Element element() const { return element_; }

 private:
  template <class T>
  static constexpr Element element_of() {
    static_assert(detail::is_one_of<T, std::uint8_t, std::uint16_t, __half, float>,
                  "elements are uint8_t, uint16_t, __half or float");
    if (std::is_integral_v<T>) return sizeof(T) == 1 ? Element::uint8 : Element::uint16;
    return sizeof(T) == 2 ? Element::half : Element::float32;
  }

  detail::RawSlice slice_;
  std::span<const std::byte> foreign_;
  Element element_;
};

using Input = LinearMemory<false>;
using Output = LinearMemory<true>;

/// Says whether the numbers in linear memory are linear or sRGB-encoded colour, so that a pass can convert them.
enum class Transfer : std::uint8_t {
  as_stored,  ///< They are encoded as the image is (sRGB for an sRGB image), so bytes arrive unchanged.
  linear,
  srgb,
};

/// Returns whether memory with this transfer holds sRGB-encoded numbers when it is copied to or from `image`.
inline bool holds_srgb(Transfer transfer, const Image& image) {
  return transfer == Transfer::srgb ||
         (transfer == Transfer::as_stored && format_info(image.format()).encoding == Encoding::srgb8);
}

/// The order of a tensor's axes. `hwc` keeps each pixel's channels together, and `chw` gives each channel a plane.
enum class Order : std::uint8_t { hwc, chw };

/// Says how a picture lies in linear memory. The picture has the size of the image that it is copied to or from.
/// Integer elements run from 0 to their largest value, and floats from 0 to 1. An image with an integer format takes
/// and gives the numbers themselves, with no scaling.
struct TensorLayout {
  /// The number of channels: 1, 3 or 4. One channel is written to an image as grey, and read from its red channel.
  /// Three are RGB, with an alpha of 1, and four are RGBA.
  int channels = 4;
  Order order = Order::hwc;
  /// The distances between rows and between planes, in elements. 0 means tightly packed.
  std::size_t row_pitch = 0;
  std::size_t plane_pitch = 0;
  /// If set, the first row in memory is the image's last row.
  bool flip = false;
  Transfer transfer = Transfer::as_stored;
};

/// Converts a tensor to the image's format, and writes it to the image. Memory that is too short for the picture is an
/// `out_of_range` error.
Pass<> to_image(Commands& commands, const Image& destination, const Input& source, const TensorLayout& layout = {});
/// Converts an image to the tensor's element type, and writes it to the tensor. Padding in the tensor is left as it is.
Pass<> from_image(Commands& commands, const Output& destination, const Image& source, const TensorLayout& layout = {});

/// A picture with any strides, in memory that the executor can reach. It has the size of the image that it is copied
/// to. cugfx neither owns the memory nor can check its bounds.
struct Strided {
  /// The address of the first channel of pixel (0, 0).
  const void* data = nullptr;
  Element element{};
  /// The number of channels, as in `TensorLayout`.
  int channels = 4;
  /// The distances between pixels, rows and channels, in elements. They may be zero or negative.
  std::ptrdiff_t x_step = 0;
  std::ptrdiff_t y_step = 0;
  std::ptrdiff_t channel_step = 0;
  /// Set this if the numbers are sRGB-encoded and not linear.
  bool srgb = false;
};

/// Writes a tensor with any strides to the image. Because `source` is a parameter, the tensor may lie somewhere else in
/// each frame.
Pass<> to_image(Commands& commands, const Image& destination, const Param<Strided>& source);

enum class YuvMatrix : std::uint8_t { bt601, bt709, bt2020 };
enum class YuvRange : std::uint8_t { limited, full };
/// Where each chroma sample lies among the four pixels that share it.
enum class ChromaSiting : std::uint8_t {
  /// The siting follows the layout's standard: `top_left` for BT.2020, `center` for JPEG's full-range BT.601, and
  /// otherwise `left`.
  standard,
  left,  ///< The sample lies on the left column, between the two rows.
  top_left,
  center,
};

/// Says how a video frame lies in linear memory. The frame has the size of the image. A plane of luma comes first, and
/// then a plane of U and V pairs at half the width and height, rounded up.
struct YuvLayout {
  YuvMatrix matrix = YuvMatrix::bt709;
  YuvRange range = YuvRange::limited;
  /// The distance between rows in both planes, in elements. 0 means the width, rounded up to an even number.
  std::size_t row_pitch = 0;
  /// Where the chroma plane starts, in elements. 0 means right after the luma plane.
  std::size_t chroma_offset = 0;
  bool flip = false;
  Transfer transfer = Transfer::as_stored;
  ChromaSiting siting = ChromaSiting::standard;
};

/// Converts a video frame to RGB, and writes it to the image. `uint8_t` elements are read as NV12, and `uint16_t` as
/// P010. Chroma is interpolated, and the colour primaries are not converted. Throws `unsupported_format` for other
/// elements, or for an image with an integer format.
Pass<> yuv_to_image(Commands& commands, const Image& destination, const Input& source, const YuvLayout& layout = {});

enum class Filter : std::uint8_t {
  nearest,
  /// This filter is bilinear when enlarging. When reducing it widens, so that every texel counts and nothing aliases.
  smooth,
};

/// Stretches `source` to fill `destination`. The two may have any sizes and formats. It filters linear colour, one
/// slice at a time.
Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter = Filter::smooth);

/// Fills each mip level after the first from the level before it, in an image of any kind. Each texel is the mean, in
/// linear colour, of the area that it covers, so odd sizes keep their brightness. Each layer and face is filtered by
/// itself.
void generate_mips(Commands& commands, const Image& image);

enum class ToneCurve : std::uint8_t {
  clamp,
  reinhard,
  /// Krzysztof Narkowicz's fit to the ACES film curve.
  aces,
};

/// Multiplies each colour by the exposure, and maps it into [0, 1] with the curve. Alpha is kept. The two images must
/// have the same size, and may be the same image. Throws `unsupported_format` if `destination` has an integer format.
Pass<> tone_map(Commands& commands, const Image& destination, const Image& source, ToneCurve curve = ToneCurve::aces,
                const Param<float>& exposure = Param(1.0f));

}  // namespace cugfx::kernels
