cugfx_add_library(kernels
  mips.cu
  resample.cu
  scale.cu
  tensor.cu
  tone_map.cu
  yuv.cu)

target_link_libraries(cugfx_kernels PUBLIC cugfx::core)
cugfx_use_internals(cugfx_kernels core)
