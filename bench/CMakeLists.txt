cugfx_add_program(cugfx-bench
  buffer_rows.cu
  copy_rows.cu
  core_operations.cu
  cpp_performer.cpp
  gl_rows.cpp
  graph_rows.cu
  hand_performer.cu
  kernel_rows.cpp
  main.cpp
  operations.cpp
  pixel_rows.cu
  raw_vulkan.cpp
  scene_rows.cu
  shared_operations.cpp
  stamp_frame.cu
  vulkan_rows.cpp
  ../demo/scenes/stirring.cpp)

target_include_directories(cugfx-bench PRIVATE ../demo)
target_link_libraries(cugfx-bench PRIVATE
  cugfx::kernels cugfx::testing cugfx_program_glad Vulkan::Vulkan CLI11::CLI11 nlohmann_json::nlohmann_json)

if(CUGFX_PLUGIN)
  target_sources(cugfx-bench PRIVATE plugin_performer.cpp plugin_stamper.cpp)
  target_link_libraries(cugfx-bench PRIVATE cugfx::plugin)
  target_compile_definitions(cugfx-bench PRIVATE CUGFX_HAS_PLUGIN)
  cugfx_embed_kernels(cugfx-bench plugin_stamp.cu)
endif()
