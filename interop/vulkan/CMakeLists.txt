cugfx_add_library(vulkan COMPONENT vulkan
  barrier.cpp
  block_cache.cpp
  engine_session.cpp
  engine_timeline.cpp
  external_route.cpp
  in_queue_program.cpp
  in_queue_rules.cpp
  kernel_cache.cpp
  queue.cpp
  queue_link.cpp
  queue_session.cpp
  requirements.cpp
  sampler_cache.cpp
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

# It must follow the allocator's own header, so only the test that has that header can compile it.
set_source_files_properties(include/cugfx/vma.hpp PROPERTIES SKIP_LINTING ON)
