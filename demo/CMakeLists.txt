cugfx_add_program(cugfx-demo
  app.cpp
  gl_presenter.cpp
  image_pipeline.cpp
  imgui_vulkan.cpp
  main.cpp
  options.cpp
  scene.cpp
  scenes/fluid.cu
  scenes/stirring.cpp
  scenes/test_card.cu
  screenshot.cpp
  swapchain.cpp
  ui.cpp
  vulkan_presenter.cpp
  window.cpp)

target_include_directories(cugfx-demo PRIVATE .)
target_compile_definitions(cugfx-demo PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(cugfx-demo PRIVATE
  cugfx::testing cugfx_program_glad cugfx_shaders CLI11::CLI11 PkgConfig::CUGFX_IMGUI PkgConfig::CUGFX_STB glfw)
