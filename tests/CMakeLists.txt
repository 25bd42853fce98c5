cugfx_add_program(cugfx-tests
  core/buffer_test.cpp
  core/cuda_objects_test.cu
  core/format_test.cpp
  core/graph_test.cu
  core/ordering_test.cpp
  interop/gl_test.cu
  interop/kernels_test.cu
  interop/lifetime_test.cu
  interop/mapping_test.cu
  interop/order_test.cu
  interop/other_file.cu
  interop/pixels_test.cu
  interop/routes_test.cu
  interop/sampling_test.cu
  interop/vulkan_test.cu
  programs/demo_test.cpp
  support/gl_renderer.cpp
  support/interop_test.cpp
  support/main.cpp
  support/pixels.cpp
  support/spies.cpp
  support/vulkan_renderer.cpp)

target_include_directories(cugfx-tests PRIVATE .)
target_link_libraries(cugfx-tests PRIVATE
  cugfx::testing cugfx_core_internals cugfx_program_glad GTest::gmock PkgConfig::CUGFX_STB rapidcheck)
add_dependencies(cugfx-tests cugfx-demo cugfx-quick-start)

# See support/spies.hpp.
foreach(function
    _Znwm cudaCreateSurfaceObject cudaCreateTextureObject cudaDeviceSynchronize cudaEventSynchronize cudaGetDevice
    cudaGetDeviceCount cudaGraphInstantiate cudaGraphicsGLRegisterImage cudaGraphicsResourceSetMapFlags
    cudaGraphicsSubResourceGetMappedArray cudaImportExternalMemory cudaMalloc cudaMallocArray cudaStreamSynchronize)
  target_link_options(cugfx-tests PRIVATE "LINKER:--wrap=${function}")
endforeach()

include(GoogleTest)
gtest_discover_tests(cugfx-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
