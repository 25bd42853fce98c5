// The operations of the core, which need no graphics. Each floor is the CUDA call that does the same, except that a
// new array is not zeroed.

#include <cugfx/core.hpp>

#include "operations.hpp"

namespace cugfx::bench {

namespace {

struct Count {
  __host__ __device__ void operator()(std::size_t i, View<unsigned> words) const {
    words[i] = static_cast<unsigned>(i);
  }
};

__global__ void count(unsigned* words, std::size_t size) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < size) words[i] = static_cast<unsigned>(i);
}

void time_beside(const std::string& name, const std::function<cudaError_t()>& floor, const Operation& with_cugfx) {
  const auto by_hand = [&] {
    check(floor(), name);
    check(cudaStreamSynchronize(cudaStreamLegacy), name);
  };
  time_line("core", name, {by_hand, with_cugfx});
}

void time_buffers(std::size_t size) {
  const std::size_t bytes = size * sizeof(unsigned);
  const std::string of = ' ' + std::to_string(bytes) + " bytes";
  Buffer<unsigned> buffer(size);
  unsigned* words = buffer.view().data();
  std::vector<unsigned> host(size);
  const auto create = [&] {
    detail::CudaOwner<void*, cudaFree> memory;
    check(cudaMalloc(memory.put(), bytes), "allocate");
    return cudaMemset(memory.get(), 0, bytes);
  };
  const auto launch = [&] {
    count<<<static_cast<unsigned>((size + 255) / 256), 256>>>(words, size);
    return cudaGetLastError();
  };
  time_beside("create" + of, create, [&] { std::ignore = Buffer<unsigned>(size); });
  time_beside("fill" + of, [&] { return cudaMemset(words, 0, bytes); }, [&] { Immediate().fill(buffer, 0U); });
  time_beside("for_each" + of, launch, [&] { Immediate().for_each(buffer, Count{}, buffer); });
  time_beside(
      "upload" + of, [&] { return cudaMemcpy(words, host.data(), bytes, cudaMemcpyDefault); },
      [&] { buffer.upload(host); });
  time_beside(
      "download" + of, [&] { return cudaMemcpy(host.data(), words, bytes, cudaMemcpyDefault); },
      [&] { Immediate().copy(host, buffer); });
}

void time_images(const ImageDesc& desc) {
  const std::string of = ' ' + name_of(desc);
  const ArrayDesc layout{.extent = desc.extent, .texel = desc.format};
  const Image image(desc);
  const Array array(layout);
  const std::size_t row = desc.extent.width * texel_size(desc.format);
  const std::size_t rows = desc.extent.height;
  std::vector<std::byte> host(row * rows);
  const auto create = [&] {
    detail::CudaOwner<cudaArray_t, cudaFreeArray> made;
    return cudaMallocArray(made.put(), &layout.texel.channels(), desc.extent.width, rows, cudaArraySurfaceLoadStore);
  };
  time_beside("create" + of, create, [&] { std::ignore = Image(desc); });
  time_beside(
      "upload" + of,
      [&] { return cudaMemcpy2DToArray(array.native(), 0, 0, host.data(), row, row, rows, cudaMemcpyDefault); },
      [&] { image.upload(host); });
  time_beside(
      "download" + of,
      [&] { return cudaMemcpy2DFromArray(host.data(), row, array.native(), 0, 0, row, rows, cudaMemcpyDefault); },
      [&] { Immediate().copy(host, image); });
}

}  // namespace

void time_core_operations() {
  for (const ImageDesc& desc : image_scales()) {
    time_buffers(bytes_of(desc) / sizeof(unsigned));
    time_images(desc);
  }
}

}  // namespace cugfx::bench
