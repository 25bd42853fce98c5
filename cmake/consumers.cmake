# Passes on to whatever links the core what depends on that project's own compilers and toolkit.
function(cugfx_fit_to_compilers target scope)
  # nvcc finds CCCL by itself, but a C++ compiler must be told.
  find_path(CUGFX_CCCL_DIR cuda/std/span HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
  target_include_directories(${target} SYSTEM ${scope} "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:${CUGFX_CCCL_DIR}>>")

  # CMake has the linker search the folders of nvcc's host compiler first. That compiler may be older than the C++
  # compiler, and its C++ runtime would then lack what the .cpp files need.
  find_file(CUGFX_CXX_RUNTIME libstdc++.so PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
  if(CUGFX_CXX_RUNTIME)
    cmake_path(GET CUGFX_CXX_RUNTIME PARENT_PATH folder)
    target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:$<HOST_LINK:-L${folder}>>")
  endif()
endfunction()
