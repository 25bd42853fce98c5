cugfx_add_program(cugfx-demo
  app.cpp
  gl_renderer.cpp
  imgui_vulkan.cpp
  main.cpp
  options.cpp
  pipelines.cpp
  scene.cpp
  scenes/camera.cpp
  scenes/fluid.cu
  scenes/particles.cu
  scenes/pathtracer.cu
  scenes/postfx.cu
  scenes/stirring.cpp
  scenes/test_card.cu
  swapchain.cpp
  ui.cpp
  vulkan_renderer.cpp
  window.cpp)

target_include_directories(cugfx-demo PRIVATE .)
cugfx_merge_folders(cugfx-demo)
target_compile_definitions(cugfx-demo PRIVATE GLFW_INCLUDE_NONE GLFW_INCLUDE_VULKAN)
target_link_libraries(cugfx-demo PRIVATE
  cugfx::window cugfx_imgui cugfx_program_glad cugfx_shaders CLI11::CLI11 Vulkan::Vulkan glfw)
cugfx_use_internals(cugfx-demo window)

cugfx_add_program(cugfx-info
  info/advice.cpp
  info/frame_time.cpp
  info/isolated.cpp
  info/main.cpp
  info/round_trip.cu
  info/survey.cpp)

target_link_libraries(cugfx-info PRIVATE cugfx::window cugfx_program_glad CLI11::CLI11 nlohmann_json::nlohmann_json)
cugfx_use_internals(cugfx-info window)

# Optimising the parser of flags is slow and gains nothing.
set_source_files_properties(options.cpp info/main.cpp PROPERTIES COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON)
