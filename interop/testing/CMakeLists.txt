cugfx_add_library(testing
  gl_device.cpp
  gl_transfer.cpp
  vulkan_device.cpp
  vulkan_resources.cpp)

target_link_libraries(cugfx_testing PUBLIC cugfx::gl cugfx::vulkan Vulkan::Vulkan PRIVATE OpenGL::EGL cugfx_gl_internals cugfx_private_glad)
