#include "spies.hpp"

#include <cstddef>

cugfx::test::Spies& cugfx::test::spies() {
  static thread_local Spies state;
  return state;
}

using cugfx::test::spies;

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
#define CUGFX_SPY(function, parameters)                \
  extern "C" cudaError_t __real_##function parameters; \
  extern "C" cudaError_t __wrap_##function parameters

#define CUGFX_COUNT(counter, function, parameters, arguments) \
  CUGFX_SPY(function, parameters) {                           \
    ++spies().calls.counter;                                  \
    return __real_##function arguments;                       \
  }

extern "C" void* __real__Znwm(std::size_t size);
extern "C" void* __wrap__Znwm(std::size_t size) {
  ++spies().calls.heap_allocations;
  return __real__Znwm(size);
}

// clang-format off
CUGFX_COUNT(device_allocations, cudaMalloc, (void** a, std::size_t b), (a, b))
CUGFX_COUNT(device_allocations, cudaMalloc3DArray, (void* a, void* b, cudaExtent c, unsigned d), (a, b, c, d))
CUGFX_COUNT(device_allocations, cudaMallocMipmappedArray, (void* a, void* b, cudaExtent c, unsigned d, unsigned e), (a, b, c, d, e))
CUGFX_COUNT(device_allocations, cudaMallocAsync, (void** a, std::size_t b, void* c), (a, b, c))
CUGFX_COUNT(arrays_freed, cudaFreeArray, (void* a), (a))
CUGFX_COUNT(objects_made, cudaCreateSurfaceObject, (void* a, void* b), (a, b))
CUGFX_COUNT(objects_made, cudaCreateTextureObject, (void* a, void* b, void* c, void* d), (a, b, c, d))
CUGFX_COUNT(host_waits, cudaStreamSynchronize, (void* a), (a))
CUGFX_COUNT(host_waits, cudaEventSynchronize, (void* a), (a))
CUGFX_COUNT(host_waits, cudaDeviceSynchronize, (), ())
CUGFX_COUNT(instantiations, cudaGraphInstantiate, (void* a, void* b, unsigned long long c), (a, b, c))
CUGFX_COUNT(device_queries, cudaGetDevice, (int* a), (a))
CUGFX_COUNT(device_queries, cudaGetDeviceCount, (int* a), (a))
// clang-format on

CUGFX_SPY(cudaGraphicsGLRegisterImage, (void* resource, unsigned texture, unsigned target, unsigned flags)) {
  ++spies().calls.objects_made;
  spies().last_register_flags = flags;
  // Texture 0 makes the real call fail, and leave its error pending.
  return __real_cudaGraphicsGLRegisterImage(resource, spies().fail_registration ? 0 : texture, target, flags);
}

CUGFX_SPY(cudaGraphicsResourceSetMapFlags, (void* resource, unsigned flags)) {
  spies().last_map_flags = flags;
  return __real_cudaGraphicsResourceSetMapFlags(resource, flags);
}

CUGFX_SPY(cudaGraphicsResourceGetMappedMipmappedArray, (cudaMipmappedArray_t * array, void* resource)) {
  const cudaError_t status = __real_cudaGraphicsResourceGetMappedMipmappedArray(array, resource);
  if (spies().substitute_array != nullptr) *array = spies().substitute_array;
  return status;
}

CUGFX_SPY(cudaImportExternalMemory, (void* memory, void* desc)) {
  ++spies().calls.objects_made;
  ++spies().calls.imports;
  return spies().fail_import ? cudaErrorInvalidValue : __real_cudaImportExternalMemory(memory, desc);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
