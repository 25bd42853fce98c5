#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/fail.hpp>
#include <cugfx/internal/storage.hpp>
#include <cugfx/surface_view.hpp>

namespace cugfx::detail {

namespace {

__global__ void clear_texels(SurfaceView surface) {
  surface.store_texel(static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x),
                      static_cast<int>((blockIdx.y * blockDim.y) + threadIdx.y), static_cast<int>(blockIdx.z), Texel{});
}

void clear_surfaces(Storage& storage, const Description& description, cudaStream_t stream) {
  constexpr dim3 block(32, 8);
  for (int level = 0; level < description.level_count(); ++level) {
    SurfaceView surface{{description.shape(level), storage.surface(Space::cuda, level)}};
    void* arguments = &surface;
    check(
        cudaLaunchKernel(reinterpret_cast<const void*>(clear_texels),
                         grid_over(description.level_extent(level), {block.x, block.y}), block, &arguments, 0, stream),
        "clear it", description.name);
  }
}

void copy_zeros(Storage& storage, const Description& description, cudaStream_t stream) {
  const Description bytes = describe_bytes(description.name, packed_bytes(description.shape()).count());
  const std::unique_ptr<Storage> zeros = allocate_local(bytes, Device::current());
  clear_storage(*zeros, bytes, stream);
  for (int level = 0; level < description.level_count(); ++level) {
    const CopySite texels = site_of(storage, description, {{}, description.level_extent(level)}, Space::cuda, level);
    const CopyJob job(texels, packed_site({zeros->address(Space::cuda), texels.size.count()}), description.name);
    job.run(Space::cuda, stream, description.name);
  }
}

}  // namespace

void clear_storage(Storage& storage, const Description& description, cudaStream_t stream) {
  if (description.format) {
    (description.surface ? clear_surfaces : copy_zeros)(storage, description, stream);
    return;
  }
  check(cudaMemsetAsync(storage.address(Space::cuda), 0, description.size_bytes(), stream), "clear it",
        description.name);
}

}  // namespace cugfx::detail
