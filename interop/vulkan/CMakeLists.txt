cugfx_add_library(vulkan COMPONENT vulkan
  barrier.cpp
  block_cache.cpp
  engine_session.cpp
  engine_timeline.cpp
  external_route.cpp
  fat_binary.cpp
  in_queue_program.cpp
  in_queue_rules.cpp
  kernel_cache.cpp
  kernel_hooks.cpp
  kernel_registry.cpp
  queue.cpp
  queue_link.cpp
  queue_session.cpp
  requirements.cpp
  timestamps.cpp
  vk_clear.cpp
  vk_origins.cpp
  vk_session.cpp
  vk_stage.cpp
  vulkan.cpp
  vulkan_engine.cpp)

target_link_libraries(cugfx_vulkan PUBLIC cugfx::vulkan_base Vulkan::Headers)
cugfx_use_internals(cugfx_vulkan vulkan_base)
target_compile_definitions(cugfx_vulkan PRIVATE VK_NO_PROTOTYPES)

# How in_queue finds each kernel's code: see src/kernel_hooks.cpp.
foreach(function __cudaRegisterFatBinary __cudaUnregisterFatBinary __cudaRegisterFunction)
  target_link_options(cugfx_vulkan INTERFACE "$<HOST_LINK:LINKER:--wrap=${function}>")
endforeach()
target_link_options(cugfx_vulkan INTERFACE "$<HOST_LINK:LINKER:--undefined=__wrap___cudaRegisterFunction>")
