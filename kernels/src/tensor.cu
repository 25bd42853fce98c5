#include "draft.hpp"
#include "linear_memory.cuh"

namespace cugfx::kernels {

namespace {

template <class T>
__host__ __device__ T* pixel_at(const Strided& tensor, int x, int y) {
  return static_cast<T*>(const_cast<void*>(tensor.data)) + (x * tensor.x_step) + (y * tensor.y_step);
}

template <class T>
__host__ __device__ float4 load_as(const Strided& tensor, int x, int y, float scale) {
  const T* first = pixel_at<T>(tensor, x, y);
  const auto channel = [&](int number) { return static_cast<float>(first[number * tensor.channel_step]) * scale; };
  const float red = channel(0);
  if (tensor.channels == 1) return {red, red, red, 1};
  return {red, channel(1), channel(2), tensor.channels == 4 ? channel(3) : 1};
}

template <class T, class Convert>
__host__ __device__ void store_as(const Strided& tensor, int x, int y, float4 color, const Convert& convert) {
  T* first = pixel_at<T>(tensor, x, y);
  first[0] = convert(color.x);
  if (tensor.channels == 1) return;
  first[tensor.channel_step] = convert(color.y);
  first[2 * tensor.channel_step] = convert(color.z);
  if (tensor.channels == 4) first[3 * tensor.channel_step] = convert(color.w);
}

/// An image of integers holds the tensor's numbers as they are. For any other image, a tensor's integers stand for
/// fractions of their type's largest value.
bool holds_integers(const Image& image) { return format_info(image.format()).integer(); }

template <class T>
constexpr auto largest = static_cast<float>(static_cast<T>(-1));

template <bool Integers>
struct ReadTensor {
  __host__ __device__ float4 operator()(int x, int y, const Strided& tensor) const {
    const float4 color = load(x, y, tensor);
    return tensor.srgb && !Integers ? srgb_to_linear(color) : color;
  }

  __host__ __device__ static float4 load(int x, int y, const Strided& tensor) {
    if (tensor.element == Element::uint8)
      return load_as<std::uint8_t>(tensor, x, y, Integers ? 1 : 1 / largest<std::uint8_t>);
    if (tensor.element == Element::uint16)
      return load_as<std::uint16_t>(tensor, x, y, Integers ? 1 : 1 / largest<std::uint16_t>);
    return tensor.element == Element::half ? load_as<__half>(tensor, x, y, 1) : load_as<float>(tensor, x, y, 1);
  }
};

template <class T, bool Integers>
__host__ __device__ T quantize(float value) {
  return static_cast<T>(
      rintf(Integers ? detail::clamp_to(value, 0, largest<T>) : detail::clamp_unit(value) * largest<T>));
}

template <bool Integers>
struct WriteTensor {
  __host__ __device__ void operator()(int x, int y, const Strided& tensor, ConstSurfaceView image) const {
    float4 c = image.load(x, y);
    if (tensor.srgb && !Integers) c = linear_to_srgb(c);
    switch (tensor.element) {
      case Element::uint8:
        store_as<std::uint8_t>(tensor, x, y, c, [](float value) { return quantize<std::uint8_t, Integers>(value); });
        break;
      case Element::uint16:
        store_as<std::uint16_t>(tensor, x, y, c, [](float value) { return quantize<std::uint16_t, Integers>(value); });
        break;
      case Element::half:
        store_as<__half>(tensor, x, y, c, [](float value) { return __float2half(value); });
        break;
      case Element::float32:
        store_as<float>(tensor, x, y, c, [](float value) { return value; });
    }
  }
};

void require_channels(int count) {
  if (count != 1 && count != 3 && count != 4)
    detail::fail(ErrorCode::invalid_argument, "layout", "a tensor has 1, 3 or 4 channels, not ", count);
}

template <bool Writable>
auto tensor_of(const LinearMemory<Writable>& memory, const Image& image, const TensorLayout& layout) {
  require_channels(layout.channels);
  const auto make = [layout, srgb = holds_srgb(layout.transfer, image)](Elements elements, Extent extent,
                                                                        const RequireCount& need) {
    const auto channels = static_cast<std::size_t>(layout.channels);
    const bool planar = layout.order == Order::chw;
    const std::size_t x_step = planar ? 1 : channels;
    const std::size_t y_step = pitch_or(layout.row_pitch, extent.width * x_step, "row pitch");
    // The reach is worked out in floating point, so that no pitch can make it wrap.
    const auto reach = [](std::size_t count, std::size_t step) {
      return (static_cast<double>(count) - 1) * static_cast<double>(step);
    };
    const double plane = reach(extent.height, y_step) + reach(extent.width, x_step) + 1;
    if (!extent.empty()) need(plane);
    const std::size_t channel_step = planar ? pitch_or(layout.plane_pitch, y_step * extent.height, "plane pitch") : 1;
    if (!extent.empty()) need(plane + reach(channels, channel_step));
    const auto step = [](std::size_t elements_apart) { return static_cast<std::ptrdiff_t>(elements_apart); };
    const std::size_t first = layout.flip && !extent.empty() ? (extent.height - 1) * y_step : 0;
    return Strided{elements.data + (first * size_of(elements.element)),
                   elements.element,
                   layout.channels,
                   step(x_step),
                   layout.flip ? -step(y_step) : step(y_step),
                   step(channel_step),
                   srgb};
  };
  return LaidOut<Writable, Strided>{memory, detail::RawSlice(image), make};
}

template <class Source>
auto draft_reading(const Image& destination, const Source& source) {
  return holds_integers(destination) ? Draft().for_each_pixel(destination, ReadTensor<true>{}, source)
                                     : Draft().for_each_pixel(destination, ReadTensor<false>{}, source);
}

void require_picture(const Strided& tensor, const detail::RawSlice& image) {
  require_channels(tensor.channels);
  if (tensor.data == nullptr && !image.empty())
    detail::fail(ErrorCode::invalid_argument, image.name(),
                 "the tensor to draw into it has no data; set the parameter before the run");
}

}  // namespace

Pass<> to_image(Commands& commands, const Image& destination, const Input& source, const TensorLayout& layout) {
  return add_as(commands, "to_image", draft_reading(destination, tensor_of(source, destination, layout)));
}

Pass<> to_image(Commands& commands, const Image& destination, const Param<Strided>& source) {
  const auto draft = draft_reading(destination, source);
  draft.data()->params.push_back(source.state());
  return add_as(commands, "to_image", draft,
                [source, image = detail::RawSlice(destination)] { require_picture(source.get(), image); });
}

Pass<> from_image(Commands& commands, const Output& destination, const Image& source, const TensorLayout& layout) {
  const auto require_one_slice = [image = detail::RawSlice(source)] {
    if (image.extent().depth > 1)
      detail::fail(ErrorCode::invalid_argument, image.name(), "it has ", image.extent().depth,
                   " slices; pass one slice(z)");
  };
  const auto tensor = tensor_of(destination, source, layout);
  return add_as(commands, "from_image",
                holds_integers(source) ? Draft().for_each(source, WriteTensor<true>{}, tensor, source)
                                       : Draft().for_each(source, WriteTensor<false>{}, tensor, source),
                require_one_slice);
}

}  // namespace cugfx::kernels
