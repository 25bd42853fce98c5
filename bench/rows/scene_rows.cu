// The demo's fluid, recorded as a graph and launched by hand.

#include <scenes/fluid_passes.cuh>

#include "frame_work.hpp"

namespace cugfx::bench {

namespace {

constexpr Extent picture_extent{stamp_width, stamp_height};

/// Takes a graph's place, and launches the same kernels one by one with their arguments by value.
class ByHand {
 public:
  explicit ByHand(cudaStream_t stream) : stream_(stream) {}

  template <class F, class... Sources>
  ByHand& for_each(Extent grid, F functor, const Sources&... sources) {
    const dim3 blocks(static_cast<unsigned>(grid.width + 31) / 32, static_cast<unsigned>(grid.height + 7) / 8);
    detail::each_kernel<2, detail::AnyImages><<<blocks, dim3(32, 8), 0, stream_>>>(grid, functor, value(sources)...);
    return *this;
  }

  template <class Target, class F, class... Sources>
  ByHand& for_each_pixel(const Target& image, F functor, const Sources&... sources) {
    const SurfaceView surface = value(image);
    const dim3 blocks(static_cast<unsigned>(surface.width + 15) / 16, static_cast<unsigned>(surface.height + 15) / 16);
    // A kernel that is written by hand knows its images too.
    using Known = std::conditional_t<detail::is_one_of<SurfaceView, decltype(value(sources))...>,
                                     detail::KnownSurfaces<SurfaceView, Format::rgba8_unorm>,
                                     detail::KnownTextures<ArrayKind::plane>>;
    detail::pixel_kernel<2, Known>
        <<<blocks, dim3(16, 16), 0, stream_>>>(detail::PixelTarget(surface), functor, value(sources)...);
    return *this;
  }

  ByHand& copy(const Image& to, const Image& from) {
    Immediate(stream_).copy(to, from);
    return *this;
  }

  void name(std::string_view /*name*/) const { check(cudaGetLastError(), "launch a pass"); }

 private:
  template <class T>
  static T value(const Param<T>& param) {
    return param.get();
  }
  template <class T>
  static View2D<T> value(const Buffer2D<T>& buffer) {
    return buffer.view();
  }
  static SurfaceView value(const Image& image) { return image.surface().resolve(detail::Space::cuda); }
  static SurfaceView value(const SurfaceView& surface) { return surface; }
  static TextureView value(const TextureArg& texture) { return texture.resolve(detail::Space::cuda); }

  cudaStream_t stream_;
};

/// A fluid that shows nothing, or that has blown up, gets no stamp.
struct StampIfAlive {
  __host__ __device__ void operator()(int column, int row, SurfaceView picture, View2D<const float2> velocity,
                                      unsigned stamp) const {
    const float speed = demo::length(velocity(velocity.width() / 2, velocity.height() / 2));
    const auto [x, y] = logged_texel(column, row);
    picture.store_texel(x, y, {speed < 1e5f && picture.load(x, y).z > 0 ? stamp : 0});
  }
};

struct Side {
  explicit Side(Runner& runner) : fluid(runner, {512, 512}, picture_extent) {}

  void advance(std::uint32_t number) {
    moment.time += moment.step;
    fluid.stirring.set(stirrer.advance(moment));
    stamp.set(number);
  }

  template <class Recorder, class Picture>
  void record(Recorder& recorder, const Picture& picture) const {
    fluid.record(recorder, picture);
    recorder.for_each(Extent{patch_side, 2 * patch_side}, StampIfAlive{}, picture, fluid.velocity, stamp).name("stamp");
  }

  demo::Fluid fluid;
  demo::Stirrer stirrer;
  demo::Moment moment{.step = 1.0f / 60};
  Param<unsigned> stamp;
  Graph graph;
};

FrameWork fluid_work(Context& context, const Image& image) {
  Runner plain;
  const auto raw = std::make_shared<Side>(plain);
  const auto recorded = std::make_shared<Side>(context);
  recorded->record(recorded->graph, image);
  return {[raw](cudaSurfaceObject_t surface, std::uint32_t stamp, cudaStream_t stream) {
            ByHand launcher(stream);
            raw->advance(stamp);
            raw->record(launcher, SurfaceView{{{stamp_width, stamp_height, 1, Format::rgba8_unorm}, surface}});
          },
          [recorded, &context](std::uint32_t stamp) {
            recorded->advance(stamp);
            if (const RunInfo info = context.run(recorded->graph); !info.reason.empty())
              throw std::runtime_error(std::string(info.reason));
          }};
}

}  // namespace

std::vector<Row> scene_rows() {
  return {vulkan_row("scene.fluid", Executor::in_queue, fluid_work),
          vulkan_row("scene.fluid.stream", Executor::cuda_graph, fluid_work)};
}

}  // namespace cugfx::bench
