cugfx_add_library(vulkan_base
  api.cpp
  create_info.cpp
  exporter.cpp
  objects.cpp
  platform.cpp
  vulkan_support.cpp)

target_link_libraries(cugfx_vulkan_base
  PUBLIC cugfx::interop Vulkan::Headers
  PRIVATE cugfx_interop_internals ${CMAKE_DL_LIBS})
target_link_libraries(cugfx_vulkan_base_internals INTERFACE cugfx_interop_internals)
target_compile_definitions(cugfx_vulkan_base PRIVATE VK_NO_PROTOTYPES)
