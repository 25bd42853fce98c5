if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(cugfx_picks_architecture TRUE)
endif()
enable_language(CUDA)

if(cugfx_picks_architecture)
  # Without a GPU to ask: the oldest that every supported toolkit knows, whose PTX runs on all newer ones.
  set(architecture 75)
  if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
    string(REPLACE "-real" "" architecture "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architecture}" CACHE STRING "CUDA architectures" FORCE)
endif()

# cugfx's own kernels need sm_70, and CUDA 12 gives a parent project sm_52 unless it is told otherwise.
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^[56][0-9](-.*)?$" "70")
list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)

find_package(CUDAToolkit 12.5 REQUIRED)
