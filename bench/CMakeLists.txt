cugfx_add_program(cugfx-bench
  buffer_rows.cu
  copy_rows.cu
  gl_rows.cpp
  graph_rows.cu
  kernel_rows.cpp
  main.cpp
  pixel_rows.cu
  raw_vulkan.cpp
  stamp_frame.cu
  vulkan_rows.cpp)

target_link_libraries(cugfx-bench PRIVATE
  cugfx::kernels cugfx::testing cugfx_program_glad CLI11::CLI11 nlohmann_json::nlohmann_json)
