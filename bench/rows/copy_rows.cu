// Copies between a 512 MiB image and linear memory or another image.

#include <cugfx/core.hpp>

#include "event_timer.hpp"

namespace cugfx::bench {

namespace {

enum class Direction : std::uint8_t { upload, download, between_images };

__host__ __device__ unsigned texel_at(int x, int y, int frame) {
  return static_cast<unsigned>(x ^ (y << 14)) + (static_cast<unsigned>(frame) << 27U);
}

/// Either kind of memory, by coordinates.
struct Side {
  SurfaceView surface{};
  View2D<unsigned> linear{};
};

struct Write {
  __host__ __device__ void operator()(int x, int y, const Side& side, int frame) const {
    if (side.linear.data() != nullptr) {
      side.linear(x, y) = texel_at(x, y, frame);
    } else {
      side.surface.store_texel(x, y, {texel_at(x, y, frame)});
    }
  }
};

struct Verify {
  using device_only = void;

  __device__ void operator()(int x, int y, const Side& side, int frame, unsigned* wrong) const {
    const unsigned seen = side.linear.data() != nullptr ? side.linear(x, y) : side.surface.load_texel(x, y).x;
    if (seen != texel_at(x, y, frame)) atomicAdd(wrong, 1U);
  }
};

/// The checks take both sides' images in one form.
SurfaceView view_of(const Image& image) { return image.surface().resolve(detail::Space::cuda); }

/// The baseline is CUDA's own copy between the same kinds of memory.
class CopyContest final : public Contest {
 public:
  CopyContest(Direction direction, Extent extent)
      : direction_(direction),
        extent_(extent),
        linear_(extent),
        images_{Image({extent}), Image({extent})},
        raw_{Surface(Array(extent, Format::rgba8_unorm)), Surface(Array(extent, Format::rgba8_unorm))} {
    if (direction == Direction::upload) graph_.copy(images_[1], linear_);
    if (direction == Direction::download) graph_.copy(linear_, images_[0]);
    if (direction == Direction::between_images) graph_.copy(images_[1], images_[0]);
  }

  Trial baseline() override {
    const View2D<unsigned> rows = linear_.view();
    const std::size_t pitch = rows.pitch() * sizeof(unsigned);
    const std::size_t width = extent_.width * sizeof(unsigned);
    cudaArray_t from = raw_[0].array().native();
    cudaArray_t to = raw_[1].array().native();
    cudaStream_t stream = runner_.stream();
    const cudaMemcpy3DParms between{.srcArray = from,
                                    .dstArray = to,
                                    .extent = {extent_.width, extent_.height, 1},
                                    .kind = cudaMemcpyDeviceToDevice};
    return time_frames(raw_[0].view(), raw_[1].view(), [&] {
      if (direction_ == Direction::upload) {
        check(cudaMemcpy2DToArrayAsync(to, 0, 0, rows.data(), pitch, width, extent_.height, between.kind, stream),
              "copy");
      } else if (direction_ == Direction::download) {
        check(cudaMemcpy2DFromArrayAsync(rows.data(), pitch, from, 0, 0, width, extent_.height, between.kind, stream),
              "copy");
      } else {
        check(cudaMemcpy3DAsync(&between, stream), "copy");
      }
    });
  }

  Trial with_cugfx() override {
    return time_frames(view_of(images_[0]), view_of(images_[1]), [this] { runner_.run(graph_); });
  }

 private:
  Trial time_frames(SurfaceView first, SurfaceView second, const EventTimer::Step& copy) {
    const Side linear{.linear = linear_.view()};
    const Side from = direction_ == Direction::upload ? linear : Side{first};
    const Side to = direction_ == Direction::download ? linear : Side{second};
    Immediate now(runner_.stream());
    return timer_.time(
        runner_.stream(), [&] { now.for_each(extent_, Write{}, from, ++frame_); }, copy,
        [&] { now.for_each(extent_, Verify{}, to, frame_, timer_.wrong()); });
  }

  Direction direction_;
  Extent extent_;
  int frame_ = 0;
  Runner runner_;
  EventTimer timer_{5};
  Buffer2D<unsigned> linear_;
  std::array<Image, 2> images_;
  std::array<Surface, 2> raw_;
  Graph graph_;
};

}  // namespace

std::vector<Row> copy_rows() {
  const Extent large{16384, 8192};
  return {row<CopyContest>("pixels.upload", Direction::upload, large),
          row<CopyContest>("pixels.upload.1080p", Direction::upload, Extent{1921, 1081}),
          row<CopyContest>("pixels.download", Direction::download, large),
          row<CopyContest>("pixels.copy", Direction::between_images, large)};
}

}  // namespace cugfx::bench
