#pragma once

// Resampling where a pixel takes few texels. A GPU reads an image more slowly than shared memory, so a block first
// copies the source's texels there, each of them once. Each thread then walks down one column of the tile. It blends
// every source row across, and blends the last few of those into a pixel.

#include <cugfx/detail/filtering.hpp>

#include "base/block_steps.cuh"
#include "base/texel_runs.cuh"
#include "image/resample_layout.hpp"
#include "image/tall_image.cuh"

namespace cugfx::kernels {

class BlendingTile {
 public:
  /// `memory` has `layout.words()` elements.
  __host__ __device__ BlendingTile(const SurfaceView& destination, const BlendingLayout& layout, uint4* memory,
                                   unsigned index)
      : destination_(destination),
        layout_(layout),
        texels_(memory),
        rows_(reinterpret_cast<Row*>(memory + layout.texel_words())),
        corner_(layout.corner(index)),
        row_count_(least(layout.height(), tall_height(destination) - corner_.y)) {
    const int2 top = place_of_row(destination, corner_.y);
    window_ = {layout.across.first_texel(corner_.x) & -four,
               layout.down.first_texel(top.x) + (top.y * layout.down.texels())};
  }

  /// `Kept` is the layout's. Floats come from `source.load(x, y, z)`, and any other format from `source.image()`.
  template <Format Kept, class Source>
  __host__ __device__ __forceinline__ void make(const Source& source) const {
    with_all_threads([&](int thread) CUGFX_IN_LINE { fill<Kept>(source, thread); });
    with_all_threads([&](int thread) CUGFX_IN_LINE {
      Kept == Format::rgba32_float&& layout_.taps == 2 ? walk<2, Kept>(thread) : walk<4, Kept>(thread);
    });
  }

 private:
  /// What all threads need to know of a row of pixels. `first` and `last` count the window's rows.
  struct alignas(16) Row {
    int first;
    int last;
    int2 place;
    float weights[4];
  };

  template <Format Kept>
  __host__ __device__ static constexpr int words_in_a_run() {
    return static_cast<int>(texel_size(Kept)) / 4;
  }

  /// Gives the weight of the texel that lies `back` before a footprint's last, or 0 if it is not in the footprint.
  __host__ __device__ static float weight_before_last(const FilterAxis& axis, const Footprint& footprint, int back) {
    return footprint.last - back < footprint.first ? 0 : axis.weight(footprint, footprint.last - back);
  }

  template <Format Kept, class Source>
  __host__ __device__ __forceinline__ void fill(const Source& source, int thread) const {
    copy_window<Kept>(source, thread);
    if (thread >= row_count_) return;
    const int2 place = place_of_row(destination_, corner_.y + thread);
    const Footprint rows = layout_.down.footprint(place.x, sum_scale);
    const int offset = (place.y * layout_.down.texels()) - window_.y;
    Row row{rows.first + offset, rows.last + offset, place, {}};
    for (int back = 0; back < 4; ++back) row.weights[back] = weight_before_last(layout_.down, rows, back);
    rows_[thread] = row;
  }

  /// In each row, the first words of all runs come first, which spreads neighbouring threads over the banks.
  template <Format Kept>
  __host__ __device__ __forceinline__ void keep(int place, const FourTexels& run) const {
    for (int word = 0; word < words_in_a_run<Kept>(); ++word)
      texels_[place + (word * layout_.runs)] = run.word(texel_size(Kept), word);
  }

  /// Keeps the runs of the window whose first column is below `end`, which `load(x, row)` gives.
  template <Format Kept, int LoadsInFlight, class Load>
  __host__ __device__ __forceinline__ void copy_runs(int thread, int end, const Load& load) const {
    const int items = layout_.runs * window_rows();
    CUGFX_ROLLED
    for (int start = thread; start < items; start += LoadsInFlight * threads_in_a_tile) {
      FourTexels loaded[LoadsInFlight] = {};
      int places[LoadsInFlight];
      CUGFX_UNROLLED
      for (int turn = 0; turn < LoadsInFlight; ++turn) {
        const int item = start + (turn * threads_in_a_tile);
        const int row = layout_.by_runs.into(item);
        const int run = item - (row * layout_.runs);
        const int x = window_.x + (run * four);
        places[turn] = item < items && x < end ? (row * layout_.runs * words_in_a_run<Kept>()) + run : -1;
        if (places[turn] >= 0) loaded[turn] = load(x, window_.y + row);
      }
      CUGFX_UNROLLED
      for (int turn = 0; turn < LoadsInFlight; ++turn) {
        if (places[turn] >= 0) keep<Kept>(places[turn], loaded[turn]);
      }
    }
  }

  template <Format Kept, class Source>
  __host__ __device__ __forceinline__ void copy_window(const Source& source, int thread) const {
    const int width = layout_.across.texels();
    const int height = layout_.down.texels();
    if constexpr (Kept == Format::rgba32_float) {
      copy_runs<Kept, 1>(thread, width, [&](int x, int row) CUGFX_IN_LINE {
        const int2 at = place_of_row(height, row);
        return __builtin_bit_cast(FourTexels, source.load(x, at.x, at.y));
      });
    } else {
      ConstSurfaceView image = source.image();
      image.format = Kept;
      const int whole_runs_end = width & -four;
      if (image.flat()) {
        copy_runs<Kept, 5 / words_in_a_run<Kept>()>(thread, whole_runs_end, [&](int x, int y) CUGFX_IN_LINE {
          return load_four(detail::known_as(ArrayKind::plane, image), x, y, 0);
        });
      } else {
        copy_runs<Kept, 2>(thread, whole_runs_end, [&](int x, int row) CUGFX_IN_LINE {
          const int2 at = place_of_row(height, row);
          return load_four(image, x, at.x, at.y);
        });
      }
      const int last_run = (whole_runs_end - window_.x) / four;
      if (whole_runs_end == width || last_run >= layout_.runs) return;
      CUGFX_ROLLED
      for (int row = thread; row < window_rows(); row += threads_in_a_tile) {
        const int2 at = place_of_row(height, window_.y + row);
        keep<Kept>((row * layout_.runs * words_in_a_run<Kept>()) + last_run,
                   load_any_four(image, whole_runs_end, at.x, at.y));
      }
    }
  }

  [[nodiscard]] __host__ __device__ int window_rows() const {
    return least(layout_.source_rows, (layout_.down.texels() * destination_.depth) - window_.y);
  }

  /// Gives the offset in bytes of one of the window's columns within its row.
  template <Format Kept>
  [[nodiscard]] __host__ __device__ int offset_of(int column) const {
    const int within_run = (column & 3) * static_cast<int>(texel_size(Kept));
    return (((column >> 2) + ((within_run >> 4) * layout_.runs)) * 16) + (within_run & 15);
  }

  template <Format Kept>
  [[nodiscard]] __host__ __device__ __forceinline__ float4 color_at(int offset) const {
    Texel texel{};
    memcpy(&texel, __builtin_assume_aligned(reinterpret_cast<const char*>(texels_) + offset, texel_size(Kept)),
           texel_size(Kept));
    return decode(Kept, texel);
  }

  /// A tap with no weight is left out if its texel could be infinite, which would give NaN.
  template <int Taps, Format Kept, class Color>
  __host__ __device__ __forceinline__ static float4 blend(const float* weights, const Color& color) {
    const float4 last = color(0);
    float4 sum{last.x * weights[0], last.y * weights[0], last.z * weights[0], last.w * weights[0]};
    CUGFX_UNROLLED
    for (int back = 1; back < Taps; ++back) {
      const float4 c = color(back);
      if (format_info(Kept).encoding == Encoding::unorm8 || weights[back] != 0)
        detail::accumulate(sum, c, weights[back]);
    }
    return sum;
  }

  template <int Taps, Format Kept>
  __host__ __device__ __forceinline__ void walk(int thread) const {
    // A warp covers 16 columns twice. Each 32 bytes of an image's memory hold parts of two rows, so where there is more
    // to write than to read, its halves take turns at the rows of one band. Otherwise each has a band of its own.
    constexpr int row_step = Taps == 2 ? 2 : 1;
    const int lane_bits = least(layout_.width_bits, 4);
    const int strip = thread >> (lane_bits + 1);
    const int x = corner_.x + (((thread & ((1 << lane_bits) - 1)) | (strip << lane_bits)) & (layout_.width() - 1));
    const int walker = ((thread >> lane_bits) & 1) + (2 * (strip >> (layout_.width_bits - lane_bits)));
    const int band =
        row_step * (((layout_.height() << layout_.width_bits) + threads_in_a_tile - 1) / threads_in_a_tile);
    const int start = walker / row_step * band;
    const int end = least(start + band, row_count_);
    int index = start + (walker % row_step);
    if (x >= destination_.width || index >= end) return;

    const Footprint columns = layout_.across.footprint(x, 1);
    int offsets[Taps];
    float weights[Taps];
    for (int back = 0; back < Taps; ++back) {
      offsets[back] = offset_of<Kept>(columns.last - least(back, columns.last - columns.first) - window_.x);
      weights[back] = weight_before_last(layout_.across, columns, back);
    }
    const int pitch = layout_.runs * words_in_a_run<Kept>() * 16;
    float4 latest[Taps] = {};
    CUGFX_ROLLED
    for (int next = rows_[index].first; index < end; index += row_step) {
      const Row row = rows_[index];
      CUGFX_ROLLED
      for (; next <= row.last; ++next) {
        for (int back = Taps - 1; back > 0; --back) latest[back] = latest[back - 1];
        latest[0] = blend<Taps, Kept>(
            weights, [&](int back) CUGFX_IN_LINE { return color_at<Kept>((next * pitch) + offsets[back]); });
      }
      const float4 color =
          at_full_size(blend<Taps, Kept>(row.weights, [&](int back) CUGFX_IN_LINE { return latest[back]; }));
      const auto store = [&](const SurfaceView& image) CUGFX_IN_LINE { image.store(x, row.place.x, color); };
      if (!detail::with_format_among(detail::FormatList<Format::rgba8_unorm>{}, destination_, store))
        destination_.store(x, row.place.x, row.place.y, color);
    }
  }

  const SurfaceView& destination_;
  const BlendingLayout& layout_;
  uint4* texels_;
  Row* rows_;
  int2 corner_;
  int row_count_;
  /// This is the first source column and row that the tile holds.
  int2 window_{};
};

}  // namespace cugfx::kernels
