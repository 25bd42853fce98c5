if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(cugfx_picks_architecture TRUE)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/host_compiler.cmake")
enable_language(CUDA)

if(cugfx_picks_architecture)
  # Without a GPU to ask: the oldest that every supported toolkit knows, whose PTX runs on all newer ones.
  set(architecture 75)
  if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
    string(REPLACE "-real" "" architecture "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architecture}" CACHE STRING "CUDA architectures" FORCE)
endif()

find_package(CUDAToolkit 13.0 REQUIRED)
