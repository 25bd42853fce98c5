#include "base/draft.hpp"
#include "base/run_pass.cuh"
#include "yuv/known_frames.cuh"

namespace cugfx::kernels {

namespace {

/// Two neighbouring samples lie in the halves of a word, so that one multiplication blends both U and V.
using Pair = unsigned;

/// The pairs of a run's two halves, and those before and after them. At the frame's edges they repeat.
struct RowOfPairs {
  Pair before;
  Pair first;
  Pair second;
  Pair after;
};

template <class T>
struct ReadFrame {
  __host__ __device__ static Pair without_unused_bits(Pair pair) {
    return sizeof(T) == 1 ? pair : (pair >> unused_bits<T>)&0x03ff03ffU;
  }

  /// With `Aligned`, the run must lie wholly in the frame.
  template <bool Aligned>
  __host__ __device__ __forceinline__ static RowOfPairs pairs_at(const T* row, int x, int width) {
    const auto pair_at = [&](int column) {
      const T* samples = row + (held_below(column, width) & ~1);
      if constexpr (Aligned) samples = static_cast<const T*>(__builtin_assume_aligned(samples, 2 * sizeof(T)));
      std::conditional_t<sizeof(T) == 1, std::uint16_t, unsigned> both = 0;
      memcpy(&both, samples, sizeof both);
      return without_unused_bits(sizeof(T) == 1 ? detail::pick_bytes(both, 0, 0x4140) : both);
    };
    if constexpr (!Aligned) return {pair_at(x - 2), pair_at(x), pair_at(x + 2), pair_at(x + 4)};
    uint2 words{};
    memcpy(&words, __builtin_assume_aligned(row + x, four * sizeof(T)), four * sizeof(T));
    if (sizeof(T) == 1) words = {detail::pick_bytes(words.x, 0, 0x4140), detail::pick_bytes(words.x, 0, 0x4342)};
    return {pair_at(x - 2), without_unused_bits(words.x), without_unused_bits(words.y), pair_at(x + 4)};
  }

  __host__ __device__ static Pair blend(Pair near, Pair far, unsigned far_quarters) {
    return ((4 - far_quarters) * near) + (far_quarters * far);
  }

  /// Does what `number_in` does and subtracts `zero`, in the same two instructions. `step` must be a power of two.
  __host__ __device__ static float above(float zero, Pair pair, unsigned index, float step) {
    const unsigned bits = detail::pick_bytes(__builtin_bit_cast(unsigned, 0x1p23f), pair, 0x3054 + (0x22 * index));
    return (__builtin_bit_cast(float, bits) * step) - ((0x1p23f * step) + zero);
  }

  /// `chroma` has been blended in quarters on both axes.
  __host__ __device__ static float4 convert(const Conversion& to, Pair lumas, unsigned index, Pair chroma) {
    const float luma = above(to.black, lumas, index, 1) * to.luma_gain;
    const float u = above(to.neutral, chroma, 0, 1.0f / 16);
    const float v = above(to.neutral, chroma, 1, 1.0f / 16);
    return {detail::clamp_unit(luma + (to.red_from_v * v)),
            detail::clamp_unit(luma + (to.green_from_u * u) + (to.green_from_v * v)),
            detail::clamp_unit(luma + (to.blue_from_u * u)), 1};
  }

  __host__ __device__ __forceinline__ void operator()(int x, int row, const SurfaceView& image,
                                                      const Frame& frame) const {
    const int y = frame.flip ? image.height - 1 - row : row;
    const int beyond = (y >> 1) + ((y & 1) == 0 ? -1 : 1);
    const T* rows[]{frame.luma_row<const T>(y), frame.chroma_row<const T>(y >> 1),
                    frame.chroma_row<const T>(beyond < 0 || 2 * beyond >= image.height ? y >> 1 : beyond)};
    RowOfPairs read[3];
    if (frame.aligned && frame.pixels_from(x, image.width) >= four) {
      for (int index = 0; index < 3; ++index) read[index] = pairs_at<true>(rows[index], x, image.width);
    } else {
      for (int index = 0; index < 3; ++index) read[index] = pairs_at<false>(rows[index], x, image.width);
    }
    const auto& [luma, near, far] = read;
    const unsigned down = frame.siting == ChromaSiting::top_left ? 2 * (static_cast<unsigned>(y) & 1U) : 1;
    const RowOfPairs chroma{blend(near.before, far.before, down), blend(near.first, far.first, down),
                            blend(near.second, far.second, down), blend(near.after, far.after, down)};
    const unsigned left = frame.siting == ChromaSiting::center ? 1 : 0;
    const Conversion& to = frame.conversion;
    EncodedImage(image, frame.srgb)
        .store(x, row,
               {{convert(to, luma.first, 0, blend(chroma.first, chroma.before, left)),
                 convert(to, luma.first, 1, blend(chroma.first, chroma.second, 2 - left)),
                 convert(to, luma.second, 0, blend(chroma.second, chroma.first, left)),
                 convert(to, luma.second, 1, blend(chroma.second, chroma.after, 2 - left))}});
  }
};

}  // namespace

Pass<> yuv_to_image(Commands& commands, const Image& destination, const Input& source, const YuvLayout& layout) {
  require_fractions(destination);
  return with_reachable<false>(commands, source, destination, [&](const Input& memory) {
    const auto frame = frame_of(memory, destination, layout);
    return add_as(commands, "yuv_to_image",
                  source.element() == Element::uint8
                      ? for_each_run<CommonFrames<SurfaceView>>(destination, ReadFrame<std::uint8_t>{},
                                                                Overwritten{destination}, frame)
                      : for_each_run(destination, ReadFrame<std::uint16_t>{}, Overwritten{destination}, frame));
  });
}

}  // namespace cugfx::kernels
