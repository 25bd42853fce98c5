#include "stamp_frame.hpp"

namespace cugfx::bench {

namespace {

__global__ void stamp_kernel(cudaSurfaceObject_t surface, unsigned stamp) {
  const auto x = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  const auto y = static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y);
  if (y < stamp_height) surf2Dwrite(uint4{stamp, stamp, stamp, stamp}, surface, x * 16, y);
}

__global__ void stamp_rows(uint4* rows, unsigned stamp) {
  rows[(blockIdx.x * blockDim.x) + threadIdx.x] = {stamp, stamp, stamp, stamp};
}

struct Uniform {
  __host__ __device__ float4 operator()(int /*x*/, int /*y*/, float4 color) const { return color; }
};

}  // namespace

void launch_stamp(cudaSurfaceObject_t surface, std::uint32_t stamp, cudaStream_t stream) {
  stamp_kernel<<<dim3(stamp_width / 16, (stamp_height + 63) / 64), dim3(4, 64), 0, stream>>>(surface, stamp);
}

void launch_stamp(std::uint32_t* rows, std::uint32_t stamp, cudaStream_t stream) {
  stamp_rows<<<stamp_width * stamp_height / 1024, 256, 0, stream>>>(reinterpret_cast<uint4*>(rows), stamp);
}

Stamper::Stamper(Context& context, std::vector<const Image*> images, Interface interface, Route route)
    : context_(context), images_(std::move(images)), interface_(interface) {
  for (const Image* image : images_) {
    graph_.for_each_pixel(*image, Uniform{}, color_);
    entries_.emplace_back(*image);
  }
  const RunInfo info = context.run(graph_);
  const RouteInfo taken = context.route(*images_.front());
  if (info.executor != context.executor() || taken.route != route) {
    throw std::runtime_error("this row cannot be measured here: " + std::string(info.reason) + taken.reason);
  }
}

void Stamper::stamp(std::uint32_t stamp) {
  if (interface_ == Interface::map) {
    const Mapping mapped = context_.map(entries_, context_.stream());
    for (const Image* image : images_) launch_stamp(mapped.surface(*image), stamp, context_.stream());
    return;
  }
  color_.set(decode(Format::rgba8_unorm, {stamp}));
  context_.run(graph_);
}

Trial StampContest::time_frames(const Frame& frame) {
  const std::uint32_t first_stamp = next_stamp_;
  for (std::size_t index = 0; index < warm_up_frames; ++index) frame(index, next_stamp_++);
  finish_frames();
  const Stopwatch watch;
  for (std::size_t index = warm_up_frames; index < stamp_frames; ++index) frame(index, next_stamp_++);
  finish_frames();

  Trial trial{watch.microseconds() / (stamp_frames - warm_up_frames)};
  const std::vector<std::uint32_t> log = read_log();
  const std::size_t texels_a_frame = log.size() / stamp_frames;
  for (std::size_t index = 0; index < stamp_frames; ++index) {
    const auto is_stamped = [&](std::uint32_t texel) { return texel == first_stamp + index; };
    trial.wrong +=
        std::ranges::all_of(std::span(log).subspan(index * texels_a_frame, texels_a_frame), is_stamped) ? 0U : 1U;
  }
  return trial;
}

}  // namespace cugfx::bench
