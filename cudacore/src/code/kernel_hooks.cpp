// The linker's --wrap, which cugfx::core passes on, sends the calls that nvcc generates through here. A program that is
// linked without it leaves this file out. Its kernels then run on cuda_graph, one after another.

#include <vector_types.h>

#include <cugfx/internal/cuda_support.hpp>
#include <cugfx/internal/device_code.hpp>

#include "code/kernel_registry.hpp"
#include "cuda/capture.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker sets these names.
extern "C" {

void** __real___cudaRegisterFatBinary(void* wrapper);
void __real___cudaUnregisterFatBinary(void** handle);
void __real___cudaRegisterFunction(void** handle, const char* kernel, char* device_function, const char* entry,
                                   int thread_limit, uint3* thread, uint3* block, dim3* block_size, dim3* grid_size,
                                   int* warp_size);

unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream);

cudaError_t __real___cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared_bytes, cudaStream_t stream);

// A `<<<>>>` launch ends in this, unless its file has a default stream for each thread.
cudaError_t __wrap___cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared_bytes, cudaStream_t stream) {
  cugfx::detail::note_use_of(stream);
  return __real___cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

// A `<<<>>>` launch calls this first, and is left out unless the result is 0.
unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  if (cugfx::detail::launch_escapes_capture(stream)) return 1;
  return __real___cudaPushCallConfiguration(grid, block, shared_bytes, stream);
}

void** __wrap___cudaRegisterFatBinary(void* wrapper) {
  void** handle = __real___cudaRegisterFatBinary(wrapper);
  cugfx::detail::note_binary(static_cast<void*>(handle), wrapper);
  return handle;
}

void __wrap___cudaUnregisterFatBinary(void** handle) {
  cugfx::detail::forget_binary(static_cast<void*>(handle));
  __real___cudaUnregisterFatBinary(handle);
}

void __wrap___cudaRegisterFunction(void** handle, const char* kernel, char* device_function, const char* entry,
                                   int thread_limit, uint3* thread, uint3* block, dim3* block_size, dim3* grid_size,
                                   int* warp_size) {
  cugfx::detail::note_kernel(static_cast<void*>(handle), kernel, entry);
  __real___cudaRegisterFunction(handle, kernel, device_function, entry, thread_limit, thread, block, block_size,
                                grid_size, warp_size);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
