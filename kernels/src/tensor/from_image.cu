#include "base/draft.hpp"
#include "base/run_pass.cuh"
#include "tensor/known_tensors.cuh"
#include "tensor/tensor_layout.hpp"
#include "tensor/tensor_stores.cuh"

namespace cugfx::kernels {

namespace {

struct WriteTensor {
  using plain_data = void;

  __host__ __device__ __forceinline__ void operator()(int x, int y, const StridedOutput& tensor,
                                                      const ConstSurfaceView& image) const {
    const PixelRun pixels = EncodedImage(image, tensor.srgb && !integers).load(x, y);
    const Scale scale(tensor, integers);
    RunValues run;
    CUGFX_UNROLLED
    for (int pixel = 0; pixel < four; ++pixel) {
      const float4 c = pixels.colors[pixel];
      const float channels[]{c.x, c.y, c.z, c.w};
      for (int channel = 0; channel < 4; ++channel)
        run.values[channel][pixel] = (channels[channel] * scale.length) + scale.low;
    }
    write_values(tensor, x, y, image, run);
  }

  bool integers;
};

struct WriteWideIntegers {
  __host__ __device__ void operator()(int first, int y, const StridedOutput& tensor,
                                      const ConstSurfaceView& image) const {
    const FormatInfo info = format_info(image.format);
    for (int x = first; x < first + four && x < image.width; ++x) {
      const Texel texel = image.load_texel(x, y);
      const unsigned words[]{texel.x, info.channels > 1 ? texel.y : 0, info.channels > 2 ? texel.z : 0,
                             info.channels > 3 ? texel.w : 1};
      for (int channel = 0; channel < tensor.channels; ++channel) {
        const double value = info.signed_integer() ? static_cast<double>(static_cast<int>(words[channel]))
                                                   : static_cast<double>(words[channel]);
        with_type_of(tensor.element, [&]<class T>(T /*type*/) {
          pixel_at<T>(tensor, x, y)[channel * tensor.channel_step] = to_element<T>(value);
        });
      }
    }
  }
};

template <class Destination>
auto draft_writing(const Destination& destination, const Image& source) {
  if (holds_wide_integers(source)) return for_each_run(source, WriteWideIntegers{}, destination, source);
  return for_each_run<CommonTensors>(source, WriteTensor{format_info(source.format()).integer()}, destination, source);
}

}  // namespace

Pass<> from_image(Commands& commands, const Output& destination, const Image& source, const TensorLayout& layout) {
  if (layout.size)
    detail::fail(ErrorCode::invalid_argument, "layout", "only to_image takes a size; scale the image first");
  return with_reachable<true>(commands, destination, source, [&](const Output& memory) {
    return add_as(commands, "from_image", draft_writing(tensor_of(memory, source, layout), source));
  });
}

Pass<> from_image(Commands& commands, const Param<StridedOutput>& destination, const Image& source) {
  const auto draft = draft_writing(destination, source);
  draft.data()->params.push_back(destination.state());
  return add_as(commands, "from_image", draft, picture_check(destination, source));
}

}  // namespace cugfx::kernels
