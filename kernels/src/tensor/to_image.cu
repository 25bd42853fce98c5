#include "base/draft.hpp"
#include "base/run_pass.cuh"
#include "image/resample.cuh"
#include "tensor/color_maps.cuh"
#include "tensor/known_tensors.cuh"
#include "tensor/tensor_layout.hpp"

namespace cugfx::kernels {

namespace {

/// Gives a run's colours, which are still sRGB-encoded if the tensor is.
__host__ __device__ __forceinline__ PixelRun read_colors(const Strided& tensor, int x, int y, int width,
                                                         bool integers) {
  const RunValues run = read_values(tensor, x, y, width);
  const Scale scale(tensor, integers);
  const float gain = 1 / scale.length;
  PixelRun pixels;
  CUGFX_UNROLLED
  for (int pixel = 0; pixel < four; ++pixel) {
    const auto channel = [&](int number) { return (run.values[number][pixel] - scale.low) * gain; };
    pixels.colors[pixel] = {channel(0), channel(1), channel(2), tensor.channels == 4 ? channel(3) : 1};
  }
  if (tensor.channels > 2) return pixels;
  for (float4& c : pixels.colors) {
    c = tensor.channels == 2 ? float4{c.x, c.y, 0, 1} : float4{c.x, c.x, c.x, 1};
    if (tensor.color_map != ColorMap::grey) c = mapped_color(tensor.color_map, c.x);
  }
  return pixels;
}

struct ReadTensor {
  using plain_data = void;

  __host__ __device__ __forceinline__ void operator()(int x, int y, const SurfaceView& image,
                                                      const Strided& tensor) const {
    EncodedImage(image, tensor.srgb && !integers).store(x, y, read_colors(tensor, x, y, image.width, integers));
  }

  bool integers;
};

struct ReadWideIntegers {
  __host__ __device__ void operator()(int first, int y, const SurfaceView& image, const Strided& tensor) const {
    const bool is_signed = format_info(image.format).signed_integer();
    for (int x = first; x < first + four && x < image.width; ++x) {
      const auto channel = [&](int number) {
        if (number >= tensor.channels) return number == 3 ? 1U : 0U;
        double value = 0;
        with_type_of(tensor.element, [&]<class T>(T /*type*/) {
          value = to_number<double>(pixel_at<const T>(tensor, x, y)[number * tensor.channel_step]);
        });
        return is_signed ? static_cast<unsigned>(to_element<int>(value)) : to_element<unsigned>(value);
      };
      const bool grey = tensor.channels == 1;
      image.store_texel(x, y, {channel(0), channel(grey ? 0 : 1), channel(grey ? 0 : 2), channel(3)});
    }
  }
};

/// A tensor as the source of `resample`.
struct TensorColumns {
  using CompactFormats = detail::FormatList<>;
  static constexpr int blocks_at_a_time = 4;

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun load(int x, int y, int /*z*/) const {
    PixelRun run = read_colors(tensor, x, y, width, false);
    if (tensor.srgb) {
      for (float4& color : run.colors) color = srgb_to_linear(color);
    }
    return run;
  }

  [[nodiscard]] __host__ __device__ __forceinline__ PixelRun sum(const WeightedRows& rows, int x, int z) const {
    return rows.sum([&](int y) CUGFX_IN_LINE { return load(x, y, z); });
  }

  Strided tensor;
  int width;
};

/// `tensor` is the argument that gives a `Strided`.
Pass<> draft_stretching(const Image& destination, detail::Argument tensor, Extent size) {
  constexpr std::size_t longest_side = 131072;
  require_fractions(destination);
  if (size.empty() || size.depth > 1) detail::fail(ErrorCode::invalid_argument, "tensor", "a picture cannot be ", size);
  if (std::max(size.width, size.height) > longest_side)
    detail::fail(ErrorCode::too_large, "tensor", "it is ", size, ", and a side may be at most ", longest_side);
  static_assert(offsetof(TensorColumns, tensor) == 0);
  tensor.size = sizeof(TensorColumns);
  tensor.write = [size, write = std::move(tensor.write)](detail::Space space, void* out) {
    write(space, out);
    static_cast<TensorColumns*>(out)->width = static_cast<int>(size.width);
  };
  return resample<TiledResampler<TensorColumns>>(
      destination, std::move(tensor), [size, image = detail::RawSlice(destination)] {
        require_one_slice(image);
        return ImageShape{static_cast<int>(size.width), static_cast<int>(size.height), 1, Format::rgba32_float};
      });
}

template <class Source>
Pass<> draft_reading(const Image& destination, const Source& source, std::optional<Extent> size) {
  using detail::make_argument;
  if (size) return draft_stretching(destination, make_argument<Strided>(source), *size);
  if (holds_wide_integers(destination))
    return Pass<>(for_each_run(destination, ReadWideIntegers{}, Overwritten{destination}, source).data());
  const ReadTensor read{format_info(destination.format()).integer()};
  return Pass<>(for_each_run<CommonTensors>(destination, read, Overwritten{destination}, source).data());
}

}  // namespace

Pass<> to_image(Commands& commands, const Image& destination, const Input& source, const TensorLayout& layout) {
  return with_reachable<false>(commands, source, destination, [&](const Input& memory) {
    return add_as(commands, "to_image",
                  draft_reading(destination, tensor_of(memory, destination, layout), layout.size));
  });
}

Pass<> to_image(Commands& commands, const Image& destination, const Param<Strided>& source,
                std::optional<Extent> size) {
  const Pass<> draft = draft_reading(destination, source, size);
  draft.data()->params.push_back(source.state());
  return add_as(commands, "to_image", draft, picture_check(source, destination));
}

}  // namespace cugfx::kernels
