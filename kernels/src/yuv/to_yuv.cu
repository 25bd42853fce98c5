#include "base/draft.hpp"
#include "base/run_pass.cuh"
#include "yuv/known_frames.cuh"

namespace cugfx::kernels {

namespace {

/// One row of a run as the frame needs it: each pixel's luma, and the colour at each of the two chroma samples.
struct RowSamples {
  float luma[four];
  float4 chroma[2];
};

__host__ __device__ float luma_of(const Conversion& conversion, float4 c) {
  return (conversion.shares.x * c.x) + (conversion.shares.y * c.y) + (conversion.shares.z * c.z);
}

/// A chroma sample between two columns is their mean. One that lies on a column takes half of that, and a quarter of
/// each neighbour.
__host__ __device__ __forceinline__ RowSamples samples_of(const Frame& frame, bool converts, float4 before,
                                                          const PixelRun& run) {
  float4 colors[]{before, run.colors[0], run.colors[1], run.colors[2], run.colors[3]};
  for (float4& c : colors)
    c = converts ? linear_to_srgb(c)
                 : float4{detail::clamp_unit(c.x), detail::clamp_unit(c.y), detail::clamp_unit(c.z), 0};
  const float left = frame.siting == ChromaSiting::center ? 0 : 0.25f;
  RowSamples samples{};
  for (int pixel = 0; pixel < four; ++pixel) samples.luma[pixel] = luma_of(frame.conversion, colors[pixel + 1]);
  for (std::size_t sample = 0; sample < 2; ++sample) {
    detail::accumulate(samples.chroma[sample], colors[2 * sample], left);
    detail::accumulate(samples.chroma[sample], colors[(2 * sample) + 1], 0.5f);
    detail::accumulate(samples.chroma[sample], colors[(2 * sample) + 2], 0.5f - left);
  }
  return samples;
}

struct LoadedRow {
  Texel before;
  FourTexels run;
};

template <class T>
struct WriteFrame {
  /// Stores four code values, of which only the first `count` lie in the frame.
  __host__ __device__ __forceinline__ static void store(const Frame& frame, T* first, int count, float4 codes) {
    constexpr auto highest = static_cast<float>(static_cast<T>(-1) >> unused_bits<T>);
    const auto bits = [](float code) {
      return static_cast<T>(detail::round_in_low_bits(fminf(code, highest), 1) << unused_bits<T>);
    };
    const T samples[]{bits(codes.x), bits(codes.y), bits(codes.z), bits(codes.w)};
    if (frame.aligned && count >= four) {
      *reinterpret_cast<Quad<T>*>(first) = {{samples[0], samples[1], samples[2], samples[3]}};
      return;
    }
    CUGFX_UNROLLED
    for (int index = 0; index < four; ++index) {
      if (index < count) first[index] = samples[index];
    }
  }

  /// `load(y)` starts to load a run of one of the image's rows. `sample_of` makes the row's samples from what that
  /// gives.
  template <class Load, class Sample>
  __host__ __device__ __forceinline__ static void write(int x, int pair, const Frame& frame, const ImageShape& image,
                                                        const Load& load, const Sample& sample_of) {
    const Conversion& to = frame.conversion;
    const auto load_row = [&](int y) CUGFX_IN_LINE {
      y = held_below(y, image.height);
      return load(frame.flip ? image.height - 1 - y : y);
    };
    const auto first = load_row(2 * pair);
    const auto second = load_row((2 * pair) + 1);
    const RowSamples rows[]{sample_of(first), sample_of(second)};
    const float above = frame.siting == ChromaSiting::top_left ? 0.25f : 0;
    float4 colors[2]{};
    const auto add = [&](const RowSamples& row, float weight) {
      for (int sample = 0; sample < 2; ++sample) detail::accumulate(colors[sample], row.chroma[sample], weight);
    };
    add(rows[0], 0.5f);
    add(rows[1], 0.5f - above);
    if (above != 0) add(sample_of(load_row((2 * pair) - 1)), above);

    for (int row = 0; row < 2; ++row) {
      const auto code = [&](int pixel) { return to.black + (to.luma_span * rows[row].luma[pixel]); };
      if ((2 * pair) + row < image.height)
        store(frame, frame.luma_row<T>((2 * pair) + row) + x, frame.pixels_from(x, image.width),
              {code(0), code(1), code(2), code(3)});
    }
    const auto u = [&](float4 c) { return to.neutral + (to.u_from_blue * (c.z - luma_of(to, c))); };
    const auto v = [&](float4 c) { return to.neutral + (to.v_from_red * (c.x - luma_of(to, c))); };
    store(frame, frame.chroma_row<T>(pair) + x, (frame.pixels_from(x, image.width) + 1) & ~1,
          {u(colors[0]), v(colors[0]), u(colors[1]), v(colors[1])});
  }

  __host__ __device__ __forceinline__ void operator()(int x, int pair, const Frame& frame,
                                                      const ConstSurfaceView& source) const {
    const EncodedImage image(source, frame.srgb);
    const int column_before = x > 0 ? x - 1 : 0;
    const auto write_known = [&](const ConstSurfaceView& view) CUGFX_IN_LINE {
      const bool passes_words = frame.whole_runs && texel_size(view.format) == 4;
      const bool has_left = passes_words && has_left_neighbour(x);
      const auto load = [&](int y) CUGFX_IN_LINE {
        return LoadedRow{has_left ? Texel{} : view.load_texel(column_before, y), load_four(view, x, y, 0)};
      };
      write(x, pair, frame, view, load, [&](LoadedRow row) CUGFX_IN_LINE {
        if (passes_words) row.before.x = from_left_neighbour(x, row.run.texels[four - 1].x, row.before.x);
        return samples_of(frame, false, decode(view.format, row.before), row.run.decoded(view.format));
      });
    };
    if (!image.converts && frame.pixels_from(x, source.width) >= four &&
        detail::with_common_format(image.view, write_known))
      return;
    write(
        x, pair, frame, source, [](int y) { return y; },
        [&](int y) CUGFX_IN_LINE {
          return samples_of(frame, image.converts, image.view.load(column_before, y),
                            load_any_run(image.view, x, y, 0));
        });
  }
};

}  // namespace

Pass<> image_to_yuv(Commands& commands, const Output& destination, const Image& source, const YuvLayout& layout) {
  require_fractions(source);
  return with_reachable<true>(commands, destination, source, [&](const Output& memory) {
    const auto frame = frame_of(memory, source, layout);
    return add_as(
        commands, "image_to_yuv",
        destination.element() == Element::uint8
            ? for_each_run<CommonFrames<ConstSurfaceView>, 2>(source, WriteFrame<std::uint8_t>{}, frame, source)
            : for_each_run<detail::KnownList<>, 2>(source, WriteFrame<std::uint16_t>{}, frame, source));
  });
}

}  // namespace cugfx::kernels
