cugfx_add_library(testing
  gl_device.cpp
  vulkan_device.cpp
  vulkan_resources.cpp)

target_link_libraries(cugfx_testing PUBLIC cugfx::gl cugfx::vulkan Vulkan::Vulkan PRIVATE OpenGL::EGL)
