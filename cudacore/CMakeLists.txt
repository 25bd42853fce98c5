find_package(OpenMP REQUIRED COMPONENTS CXX)

cugfx_add_library(core
  access.cpp
  array.cpp
  bound_graph.cpp
  bound_pass.cpp
  cuda_graph_program.cpp
  description.cpp
  device.cpp
  engine.cpp
  error.cpp
  event.cpp
  extent.cpp
  format.cpp
  graph.cpp
  host_program.cpp
  host_sampling.cpp
  image.cpp
  image_passes.cu
  local_storage.cpp
  log.cpp
  memory_passes.cu
  ordering.cpp
  origin.cpp
  param_block.cu
  plan.cpp
  raw_slice.cpp
  resource.cpp
  row_tiling.cpp
  runner.cpp
  stream.cpp
  surface.cpp
  texture.cpp
  transfer.cpp
  user_passes.cu)

target_link_libraries(cugfx_core PUBLIC CUDA::cudart_static PRIVATE OpenMP::OpenMP_CXX)
target_compile_features(cugfx_core PUBLIC cxx_std_20)
# CMake 3.25 does not know C++20 for CUDA.
target_compile_options(cugfx_core PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--extended-lambda>")
