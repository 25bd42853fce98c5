#include "spies.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

cugfx::test::Spies& cugfx::test::spies() {
  static thread_local Spies state;
  return state;
}

bool cugfx::test::Spies::fails_now(std::string_view name) {
  if (!calls_until_failure || (*calls_until_failure)-- > 0) return false;
  calls_until_failure.reset();
  failed = name;
  return true;
}

namespace {

using cugfx::test::spies;

cudaError_t counting(int change, cudaError_t status) {
  if (status == cudaSuccess) spies().cuda_objects += change;
  return status;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
#define CUGFX_SPY(function, parameters)                \
  extern "C" cudaError_t __real_##function parameters; \
  extern "C" cudaError_t __wrap_##function parameters

#define CUGFX_COUNT(counter, function, parameters, arguments) \
  CUGFX_SPY(function, parameters) {                           \
    ++spies().calls.counter;                                  \
    return __real_##function arguments;                       \
  }

#define CUGFX_MAY_FAIL(function, parameters, arguments)                                            \
  CUGFX_SPY(function, parameters) {                                                                \
    return spies().fails_now(#function) ? cudaErrorMemoryAllocation : __real_##function arguments; \
  }

#define CUGFX_MAKES(counter, function, parameters, arguments)                                                   \
  CUGFX_SPY(function, parameters) {                                                                             \
    ++spies().calls.counter;                                                                                    \
    return spies().fails_now(#function) ? cudaErrorMemoryAllocation : counting(1, __real_##function arguments); \
  }

#define CUGFX_DESTROYS(function, parameters, arguments) \
  CUGFX_SPY(function, parameters) { return counting(-1, __real_##function arguments); }

extern "C" void* __real__Znwm(std::size_t size);
extern "C" void* __wrap__Znwm(std::size_t size) {
  ++spies().calls.heap_allocations;
  return __real__Znwm(size);
}

extern "C" void* __real__ZnwmSt11align_val_t(std::size_t size, std::size_t alignment);
extern "C" void* __wrap__ZnwmSt11align_val_t(std::size_t size, std::size_t alignment) {
  ++spies().calls.heap_allocations;
  return __real__ZnwmSt11align_val_t(size, alignment);
}

// clang-format off
CUGFX_MAKES(device_allocations, cudaMalloc, (void* a, std::size_t b), (a, b))
CUGFX_MAKES(device_allocations, cudaMalloc3DArray, (void* a, void* b, cudaExtent c, unsigned d), (a, b, c, d))
CUGFX_MAKES(device_allocations, cudaMallocMipmappedArray, (void* a, void* b, cudaExtent c, unsigned d, unsigned e), (a, b, c, d, e))
CUGFX_MAKES(device_allocations, cudaMallocAsync, (void* a, std::size_t b, void* c), (a, b, c))
CUGFX_MAKES(device_allocations, cudaMallocHost, (void* a, std::size_t b), (a, b))
CUGFX_MAKES(device_allocations, cudaHostRegister, (void* a, std::size_t b, unsigned c), (a, b, c))
CUGFX_MAKES(objects_made, cudaCreateSurfaceObject, (void* a, void* b), (a, b))
CUGFX_MAKES(objects_made, cudaCreateTextureObject, (void* a, void* b, void* c, void* d), (a, b, c, d))
CUGFX_MAKES(objects_made, cudaExternalMemoryGetMappedBuffer, (void* a, void* b, void* c), (a, b, c))
CUGFX_MAKES(objects_made, cudaExternalMemoryGetMappedMipmappedArray, (void* a, void* b, void* c), (a, b, c))
CUGFX_MAKES(objects_made, cudaImportExternalSemaphore, (void* a, void* b), (a, b))
CUGFX_MAKES(objects_made, cudaGraphicsGLRegisterBuffer, (void* a, unsigned b, unsigned c), (a, b, c))
CUGFX_MAKES(objects_made, cudaEventCreateWithFlags, (void* a, unsigned b), (a, b))
CUGFX_MAKES(objects_made, cudaStreamCreateWithFlags, (void* a, unsigned b), (a, b))
CUGFX_MAKES(objects_made, cudaGraphCreate, (void* a, unsigned b), (a, b))


CUGFX_MAY_FAIL(cudaGraphAddKernelNode, (void* a, void* b, void* c, std::size_t d, void* e), (a, b, c, d, e))
CUGFX_MAY_FAIL(cudaGraphExecKernelNodeSetParams, (void* a, void* b, void* c), (a, b, c))
CUGFX_MAY_FAIL(cudaGraphicsMapResources, (unsigned a, void* b, void* c), (a, b, c))
CUGFX_MAY_FAIL(cudaGraphicsResourceGetMappedPointer, (void* a, void* b, void* c), (a, b, c))
CUGFX_MAY_FAIL(cudaGetMipmappedArrayLevel, (void* a, void* b, unsigned c), (a, b, c))
CUGFX_MAY_FAIL(cudaLaunchKernel, (void* a, dim3 b, dim3 c, void* d, std::size_t e, void* f), (a, b, c, d, e, f))
CUGFX_MAY_FAIL(cudaMemcpy3DAsync, (void* a, void* b), (a, b))
CUGFX_MAY_FAIL(cudaMemcpyAsync, (void* a, void* b, std::size_t c, unsigned d, void* e), (a, b, c, d, e))
CUGFX_MAY_FAIL(cudaMemsetAsync, (void* a, unsigned b, std::size_t c, void* d), (a, b, c, d))
CUGFX_MAY_FAIL(cudaSignalExternalSemaphoresAsync, (void* a, void* b, unsigned c, void* d), (a, b, c, d))
CUGFX_MAY_FAIL(cudaWaitExternalSemaphoresAsync, (void* a, void* b, unsigned c, void* d), (a, b, c, d))
CUGFX_MAY_FAIL(cudaEventRecord, (void* a, void* b), (a, b))
CUGFX_MAY_FAIL(cudaStreamWaitEvent, (void* a, void* b, unsigned c), (a, b, c))

CUGFX_DESTROYS(cudaFree, (void* a), (a))
CUGFX_DESTROYS(cudaFreeHost, (void* a), (a))
CUGFX_DESTROYS(cudaFreeMipmappedArray, (void* a), (a))
CUGFX_DESTROYS(cudaHostUnregister, (void* a), (a))
CUGFX_DESTROYS(cudaDestroySurfaceObject, (void* a), (a))
CUGFX_DESTROYS(cudaDestroyTextureObject, (void* a), (a))
CUGFX_DESTROYS(cudaDestroyExternalMemory, (void* a), (a))
CUGFX_DESTROYS(cudaDestroyExternalSemaphore, (void* a), (a))
CUGFX_DESTROYS(cudaGraphicsUnregisterResource, (void* a), (a))
CUGFX_DESTROYS(cudaEventDestroy, (void* a), (a))
CUGFX_DESTROYS(cudaStreamDestroy, (void* a), (a))
CUGFX_DESTROYS(cudaGraphDestroy, (void* a), (a))
CUGFX_DESTROYS(cudaGraphExecDestroy, (void* a), (a))
CUGFX_DESTROYS(cudaFreeAsync, (void* a, void* b), (a, b))

CUGFX_COUNT(host_waits, cudaStreamSynchronize, (void* a), (a))
CUGFX_COUNT(host_waits, cudaEventSynchronize, (void* a), (a))
CUGFX_COUNT(host_waits, cudaDeviceSynchronize, (), ())
CUGFX_COUNT(device_queries, cudaGetDevice, (int* a), (a))
CUGFX_COUNT(device_queries, cudaGetDeviceCount, (int* a), (a))
// clang-format on

CUGFX_SPY(cudaGraphicsGLRegisterImage, (void* resource, unsigned texture, unsigned target, unsigned flags)) {
  ++spies().calls.objects_made;
  spies().last_register_flags = flags;
  // Texture 0 makes the real call fail, and leave its error pending.
  const bool fails = spies().fail_registration || spies().fails_now("cudaGraphicsGLRegisterImage");
  return counting(1, __real_cudaGraphicsGLRegisterImage(resource, fails ? 0 : texture, target, flags));
}

CUGFX_SPY(cudaGraphLaunch, (void* instance, cudaStream_t stream)) {
  spies().last_graph_stream = stream;
  return spies().fails_now("cudaGraphLaunch") ? cudaErrorMemoryAllocation : __real_cudaGraphLaunch(instance, stream);
}

CUGFX_SPY(cudaGraphInstantiate, (void* instance, cudaGraph_t graph, std::size_t flags)) {
  ++spies().calls.instantiations;
  std::array<cudaGraphNode_t, 4> roots{};
  std::size_t count = roots.size();
  cudaGraphGetRootNodes(graph, roots.data(), &count);
  spies().last_roots.resize(std::min(count, roots.size()));
  for (std::size_t i = 0; i < spies().last_roots.size(); ++i) cudaGraphNodeGetType(roots.at(i), &spies().last_roots[i]);
  if (spies().fails_now("cudaGraphInstantiate")) return cudaErrorMemoryAllocation;
  return counting(1, __real_cudaGraphInstantiate(instance, graph, flags));
}

CUGFX_SPY(cudaDeviceGetAttribute, (int* value, cudaDeviceAttr attribute, int device)) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, attribute, device);
  if (attribute == spies().missing_attribute) *value = 0;
  return status;
}

CUGFX_SPY(cudaFreeArray, (void* array)) {
  ++spies().calls.arrays_freed;
  return counting(-1, __real_cudaFreeArray(array));
}

CUGFX_SPY(cudaGraphicsResourceSetMapFlags, (void* resource, unsigned flags)) {
  spies().last_map_flags = flags;
  return __real_cudaGraphicsResourceSetMapFlags(resource, flags);
}

CUGFX_SPY(cudaGraphicsResourceGetMappedMipmappedArray, (cudaMipmappedArray_t * array, void* resource)) {
  if (spies().fails_now("cudaGraphicsResourceGetMappedMipmappedArray")) return cudaErrorUnknown;
  const cudaError_t status = __real_cudaGraphicsResourceGetMappedMipmappedArray(array, resource);
  if (spies().substitute_array != nullptr) *array = spies().substitute_array;
  return status;
}

CUGFX_SPY(cudaImportExternalMemory, (void* memory, void* desc)) {
  ++spies().calls.objects_made;
  ++spies().calls.imports;
  if (spies().fail_import || spies().fails_now("cudaImportExternalMemory")) return cudaErrorInvalidValue;
  return counting(1, __real_cudaImportExternalMemory(memory, desc));
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
