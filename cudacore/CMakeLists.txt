find_package(Threads REQUIRED)
# nvcc compresses device code with one of these.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CUGFX_CODECS REQUIRED IMPORTED_TARGET GLOBAL libzstd liblz4)

cugfx_add_library(core
  access.cpp
  address_flow.cpp
  array.cpp
  array_storage.cpp
  bound_graph.cpp
  bound_pass.cpp
  bounds.cpp
  capture.cpp
  clean_up.cpp
  clear_storage.cu
  code_reader.cpp
  copy_end.cpp
  copy_job.cpp
  covering.cpp
  cubin_symbols.cpp
  cuda_context.cpp
  cuda_graph_program.cpp
  description.cpp
  device.cpp
  direct.cpp
  engine.cpp
  error.cpp
  event.cpp
  extent.cpp
  fat_binary.cpp
  format.cpp
  graph.cpp
  graph_dot.cpp
  graph_nodes.cpp
  handle.cpp
  host_call_node.cpp
  host_failures.cpp
  host_program.cpp
  host_sampling.cpp
  image.cpp
  image_copy.cu
  kernel_hooks.cpp
  kernel_registry.cpp
  local_storage.cpp
  log.cpp
  memory_passes.cu
  names.cpp
  ordering.cpp
  origin.cpp
  parallel_for.cpp
  param_block.cu
  pass_reach.cpp
  pixel_passes.cu
  plan.cpp
  ptx_text.cpp
  queries.cpp
  queued_work.cpp
  raw_buffer.cpp
  raw_slice.cpp
  resource.cpp
  row_tiling.cpp
  runner.cpp
  spare_memory.cpp
  stall.cpp
  stream.cpp
  stream_order.cpp
  surface.cpp
  texture.cpp
  trace.cpp
  user_passes.cu)

target_link_libraries(cugfx_core PUBLIC CUDA::cudart_static PRIVATE Threads::Threads PkgConfig::CUGFX_CODECS)
# A project that has not enabled CUDA knows none of its features.
target_compile_features(cugfx_core PUBLIC cxx_std_20 "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>")
target_compile_options(cugfx_core PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
cugfx_fit_to_compilers(cugfx_core PUBLIC)

# They came with an update of CUDA 13.0, which no version macro tells from the first release.
find_file(CUGFX_LIBRARY_TYPES library_types.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
file(STRINGS "${CUGFX_LIBRARY_TYPES}" emulation_enums REGEX cudaEmulationSpecialValuesSupport)
if(emulation_enums)
  target_compile_definitions(cugfx_core PUBLIC CUGFX_HAS_EMULATION_ENUMS)
endif()

if(CUGFX_CHECKED)
  target_compile_definitions(cugfx_core INTERFACE CUGFX_CHECKED)
endif()

# How cugfx finds each kernel's code: see src/kernel_hooks.cpp.
foreach(function __cudaRegisterFatBinary __cudaUnregisterFatBinary __cudaRegisterFunction __cudaPushCallConfiguration)
  target_link_options(cugfx_core INTERFACE "$<HOST_LINK:LINKER:--wrap=${function}>")
endforeach()
target_link_options(cugfx_core INTERFACE "$<HOST_LINK:LINKER:--undefined=__wrap___cudaRegisterFunction>")
