#include <cugfx/array.hpp>
#include <cugfx/detail/cuda_owner.hpp>

#include "fail.hpp"

namespace cugfx {

Array::Array(Extent extent, Format format, unsigned flags) : extent_(extent), format_(format) {
  if (extent.empty() || extent.depth != 1) {
    detail::fail(ErrorCode::invalid_argument, {}, "an array needs a width and a height, not ", extent);
  }
  const cudaChannelFormatDesc channels = cuda_channels(format);
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &channels, extent.width, extent.height, flags),
        detail::text("allocate a ", extent, ' ', format, " array"));
  array_.reset(array, [](cudaArray_t owned) { detail::ignore(cudaFreeArray(owned)); });
}

Array Array::borrow(cudaArray_t array, Extent extent, Format format) {
  Array borrowed;
  borrowed.array_.reset(array, [](cudaArray_t) {});
  borrowed.extent_ = extent;
  borrowed.format_ = format;
  return borrowed;
}

}  // namespace cugfx
