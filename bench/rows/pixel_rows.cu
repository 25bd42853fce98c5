// Writing a whole image with a pattern of its coordinates.

#include <cugfx/core.hpp>

#include "event_timer.hpp"

namespace cugfx::bench {

namespace {

struct Pattern {
  __host__ __device__ float4 operator()(int x, int y, int frame) const {
    constexpr float step = 1.0f / 255;
    return {static_cast<float>(x & 255) * step, static_cast<float>(y & 255) * step,
            static_cast<float>(frame & 255) * step, 1};
  }
};

/// The format is known when this is compiled, as it is in a hand-written kernel.
template <Format Stored>
__global__ void write_one_pixel(cudaSurfaceObject_t surface, int width, int height, int frame) {
  const auto x = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  if (x < width && y < height) SurfaceView{{{width, height, 1, Stored}, surface}}.store(x, y, Pattern{}(x, y, frame));
}

__global__ void count_wrong(ConstSurfaceView image, int frame, unsigned* wrong) {
  const auto x = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  if (!image.contains(x, y)) return;
  const float4 seen = image.load(x, y);
  const float4 wanted = decode(image.format, encode(image.format, Pattern{}(x, y, frame)));
  if (seen.x != wanted.x || seen.y != wanted.y || seen.z != wanted.z || seen.w != wanted.w) atomicAdd(wrong, 1U);
}

/// The baseline writes one pixel a thread, in 32x8 blocks.
template <Format Stored>
class PixelContest final : public Contest {
 public:
  explicit PixelContest(Extent extent) : image_({extent, Stored}), raw_(Array(extent, Stored)) {
    write_.for_each_pixel(image_, Pattern{}, frame_);
    check_.kernel(count_wrong, Cover{image_, block}, image_, frame_, timer_.wrong());
  }

  Trial baseline() override {
    const SurfaceView view = raw_.view();
    const dim3 grid((static_cast<unsigned>(view.width) + block.x - 1) / block.x,
                    (static_cast<unsigned>(view.height) + block.y - 1) / block.y);
    return time_frames(
        [&] {
          write_one_pixel<Stored><<<grid, block, 0, runner_.stream()>>>(view, view.width, view.height, frame_.get());
        },
        [&] { count_wrong<<<grid, block, 0, runner_.stream()>>>(view, frame_.get(), timer_.wrong().view().data()); });
  }

  Trial with_cugfx() override {
    return time_frames([&] { runner_.run(write_); }, [&] { runner_.run(check_); });
  }

 private:
  Trial time_frames(const EventTimer::Step& write, const EventTimer::Step& verify) {
    return timer_.time(runner_.stream(), [this] { frame_.set(frame_.get() + 1); }, write, verify);
  }

  static constexpr dim3 block{32, 8};

  Runner runner_;
  Image image_;
  Surface raw_;
  EventTimer timer_{10};
  Param<int> frame_;
  Graph write_;
  Graph check_;
};

}  // namespace

std::vector<Row> pixel_rows() {
  return {row<PixelContest<Format::rgba8_unorm>>("pixels.write", Extent{16384, 8192}),
          row<PixelContest<Format::rgba8_unorm>>("pixels.write.odd", Extent{16381, 8191}),
          row<PixelContest<Format::rgba8_unorm>>("pixels.write.1080p", Extent{1920, 1080}),
          row<PixelContest<Format::rgba8_srgb>>("pixels.write.srgb", Extent{16384, 8192}),
          row<PixelContest<Format::rgba16_float>>("pixels.write.half", Extent{8192, 8192}),
          row<PixelContest<Format::rgba32_float>>("pixels.write.float", Extent{8192, 4096})};
}

}  // namespace cugfx::bench
