#include <cugfx/commands.hpp>
#include <cugfx/detail/cuda_owner.hpp>

#include "image_passes.hpp"

namespace cugfx::detail {

namespace {

struct Uniform {
  __host__ __device__ float4 operator()(int /*x*/, int /*y*/, int /*z*/, float4 color) const { return color; }
};

__global__ void clear_texels(SurfaceView surface) {
  surface.store_texel(static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x),
                      static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y), static_cast<int>(blockIdx.z), Texel{});
}

void clear_level(const StoredLevel& level, cudaStream_t stream) {
  const auto& [storage, description, index] = level;
  const ImageShape shape = description.shape(index);
  if (!description.surface) {
    const std::size_t bytes = packed_bytes(shape).count();
    CudaOwner<void*, cudaFree> zeros;
    check(cudaMalloc(zeros.put(), bytes), "clear it", description.name);
    check(cudaMemsetAsync(zeros.get(), 0, bytes, stream), "clear it", description.name);
    copy_level(level, static_cast<std::byte*>(zeros.get()), Toward::image, stream);
    check(cudaStreamSynchronize(stream), "clear it", description.name);
    return;
  }
  SurfaceView surface{{shape, storage.surface(Space::cuda, index)}};
  void* arguments = &surface;
  const dim3 grid(static_cast<unsigned>(shape.width + 31) / 32, static_cast<unsigned>(shape.height + 7) / 8,
                  static_cast<unsigned>(shape.depth));
  check(cudaLaunchKernel(reinterpret_cast<const void*>(clear_texels), grid, dim3(32, 8), &arguments, 0, stream),
        "clear it", description.name);
}

}  // namespace

void clear_storage(Storage& storage, const Description& description, cudaStream_t stream) {
  if (!description.format) {
    check(cudaMemsetAsync(storage.address(Space::cuda), 0, description.size_bytes(), stream), "clear it",
          description.name);
    return;
  }
  for (int level = 0; level < description.level_count(); ++level) clear_level({storage, description, level}, stream);
}

std::shared_ptr<PassData> make_fill_pass(const Image& destination, const Param<float4>& color) {
  auto pass = make_pixel_pass(destination, 3);
  pass->name = "fill";
  attach_functor<PixelShape<3>, Live<float4>>(*pass, Uniform{});
  pass->add(make_argument<Live<float4>>(color));
  return pass;
}

}  // namespace cugfx::detail
