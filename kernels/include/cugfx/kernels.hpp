#pragma once

// Ready-made passes. Each takes a `Graph` or an `Immediate`, runs on every executor, and needs no CUDA compiler.

#include <cugfx/commands.hpp>

namespace cugfx::kernels {

enum class Element : std::uint8_t { uint8, uint16, half, float32 };

/// A 1D buffer or slice, or a span of memory that the executor reaches, such as another library's tensor.
template <bool Writable>
class LinearMemory {
 public:
  template <class T>
    requires(!Writable || !std::is_const_v<T>)
  LinearMemory(const Slice<T>& slice) : slice_(slice), element_(element_of<std::remove_const_t<T>>()) {}
  template <class T>
    requires(!Writable || !std::is_const_v<T>)
  LinearMemory(std::span<T> span) : foreign_(std::as_bytes(span)), element_(element_of<std::remove_const_t<T>>()) {}

  /// For cugfx's own layers. The slice is null for a span.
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

/// What numbers in linear memory stand for.
enum class Transfer : std::uint8_t {
  as_stored,  ///< whatever the image stores: sRGB in an sRGB image, so that bytes arrive unchanged
  linear,
  srgb,
};

inline bool holds_srgb(Transfer transfer, const Image& image) {
  return transfer == Transfer::srgb ||
         (transfer == Transfer::as_stored && format_info(image.format()).encoding == Encoding::srgb8);
}

enum class Order : std::uint8_t { hwc, chw };

/// A picture of the image's size. Integers run from 0 to their largest value, and floats from 0 to 1.
/// An image with an integer format takes and gives the numbers themselves.
struct TensorLayout {
  /// 1 is grey going in and red coming out; 3 is RGB, with alpha 1; 4 is RGBA.
  int channels = 4;
  Order order = Order::hwc;
  /// In elements. 0 means tightly packed.
  std::size_t row_pitch = 0;
  std::size_t plane_pitch = 0;
  /// The first row in memory is the image's last.
  bool flip = false;
  Transfer transfer = Transfer::as_stored;
};

Pass<> to_image(Commands& commands, const Image& destination, const Input& source, const TensorLayout& layout = {});
/// Padding is left as it is.
Pass<> from_image(Commands& commands, const Output& destination, const Image& source, const TensorLayout& layout = {});

/// A picture of the image's size in memory that the executor reaches, with any steps. cugfx cannot check its bounds.
struct Strided {
  /// The first channel of pixel (0, 0).
  const void* data = nullptr;
  Element element{};
  /// As in `TensorLayout`.
  int channels = 4;
  /// In elements. They may be zero or negative.
  std::ptrdiff_t x_step = 0;
  std::ptrdiff_t y_step = 0;
  std::ptrdiff_t channel_step = 0;
  /// Its numbers are sRGB, and not linear.
  bool srgb = false;
};

/// For a tensor that lies elsewhere in each frame.
Pass<> to_image(Commands& commands, const Image& destination, const Param<Strided>& source);

enum class YuvMatrix : std::uint8_t { bt601, bt709, bt2020 };
enum class YuvRange : std::uint8_t { limited, full };
/// Where each chroma sample lies among the four pixels that share it.
enum class ChromaSiting : std::uint8_t {
  /// As the layout's standard says: `top_left` for BT.2020, `center` for JPEG's full-range BT.601, and otherwise
  /// `left`.
  standard,
  left,  ///< on the left column, between the rows
  top_left,
  center,
};

/// A frame of the image's size: a plane of luma, then one of U and V pairs at half the size, rounded up.
struct YuvLayout {
  YuvMatrix matrix = YuvMatrix::bt709;
  YuvRange range = YuvRange::limited;
  /// In elements, for both planes. 0 means the width, rounded up to even.
  std::size_t row_pitch = 0;
  /// In elements. 0 means right after the luma.
  std::size_t chroma_offset = 0;
  bool flip = false;
  Transfer transfer = Transfer::as_stored;
  ChromaSiting siting = ChromaSiting::standard;
};

/// NV12 from `uint8_t`, or P010 from `uint16_t`. Chroma is interpolated. The primaries are not converted.
Pass<> yuv_to_image(Commands& commands, const Image& destination, const Input& source, const YuvLayout& layout = {});

enum class Filter : std::uint8_t {
  nearest,
  /// Bilinear when enlarging. When reducing it widens, so that every texel counts and nothing aliases.
  smooth,
};

/// Stretches one image over another, of any size and format. It filters linear colour, slice by slice.
Pass<> scale(Commands& commands, const Image& destination, const Image& source, Filter filter = Filter::smooth);

/// Fills each level after the first from the one before, for an image of any kind. A texel is the mean, in linear
/// colour, of the area that it covers, so odd sizes keep their brightness. Each layer and face is done by itself.
void generate_mips(Commands& commands, const Image& image);

enum class ToneCurve : std::uint8_t {
  clamp,
  reinhard,
  /// Krzysztof Narkowicz's fit to the ACES film curve.
  aces,
};

/// Multiplies colour by the exposure and maps it into [0, 1]. Alpha is kept. The images have one size, and may be one.
Pass<> tone_map(Commands& commands, const Image& destination, const Image& source, ToneCurve curve = ToneCurve::aces,
                const Param<float>& exposure = Param(1.0f));

}  // namespace cugfx::kernels
