#include <cugfx/commands.hpp>

#include "image_passes.hpp"

namespace cugfx::detail {

namespace {

struct Uniform {
  __host__ __device__ float4 operator()(int /*x*/, int /*y*/, float4 color) const { return color; }
};

__global__ void clear_texels(SurfaceView surface) {
  surface.store_texel(static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x),
                      static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y), Texel{});
}

}  // namespace

void clear_surface(const SurfaceView& surface, cudaStream_t stream) {
  SurfaceView argument = surface;
  void* arguments = &argument;
  const dim3 grid(static_cast<unsigned>(surface.width + 31) / 32, static_cast<unsigned>(surface.height + 7) / 8);
  check(cudaLaunchKernel(reinterpret_cast<const void*>(clear_texels), grid, dim3(32, 8), &arguments, 0, stream),
        "clear a new image");
}

std::shared_ptr<PassData> make_fill_pass(const Image& destination, const Param<float4>& color) {
  auto pass = make_pixel_pass(destination);
  pass->name = "fill";
  attach_functor<PixelShape, Live<float4>>(*pass, Uniform{});
  pass->add(make_argument<Live<float4>>(color));
  return pass;
}

}  // namespace cugfx::detail
