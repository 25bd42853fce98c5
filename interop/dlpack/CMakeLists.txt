find_path(CUGFX_DLPACK_DIR dlpack/dlpack.h REQUIRED)

cugfx_add_library(dlpack INTERNAL
  tensor_converter.cpp
  tensor_shape.cpp)

target_include_directories(cugfx_dlpack SYSTEM PUBLIC "${CUGFX_DLPACK_DIR}")
target_link_libraries(cugfx_dlpack PUBLIC cugfx::kernels)
cugfx_use_internals(cugfx_dlpack core)
