cmake_minimum_required(VERSION 3.25)

project(cugfx VERSION 0.1.0 LANGUAGES C CXX)
include(cmake/cuda.cmake)
include(cmake/targets.cmake)

option(CUGFX_BUILD_PROGRAMS "Build the demo, benchmark, examples and tests" ${PROJECT_IS_TOP_LEVEL})
option(CUGFX_WERROR "Treat compiler warnings as errors" $ENV{CUGFX_WERROR})

add_subdirectory(third_party)
add_subdirectory(cudacore)
add_subdirectory(interop/common)
add_subdirectory(interop/gl)
add_subdirectory(interop/vulkan)

if(CUGFX_BUILD_PROGRAMS)
  enable_testing()
  add_subdirectory(interop/testing)
  add_subdirectory(shaders)
  add_subdirectory(demo)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
