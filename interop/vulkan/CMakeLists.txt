cugfx_add_library(vulkan COMPONENT vulkan
  commands/barrier.cpp
  commands/queue.cpp
  context/context.cpp
  context/direct_copies.cpp
  context/lodging.cpp
  context/queue_level_state.cpp
  context/requirements.cpp
  context/sources.cpp
  context/vulkan_state.cpp
  engine/engine_level_state.cpp
  engine/handover.cpp
  engine/timeline.cpp
  in_queue/executable.cpp
  in_queue/kernel_cache.cpp
  in_queue/last_refusal.cpp
  in_queue/queue_target.cpp
  in_queue/replays.cpp
  in_queue/rules.cpp
  in_queue/steps.cpp
  in_queue/timestamps.cpp
  routes/block_cache.cpp
  routes/buffer_pool.cpp
  routes/clear.cpp
  routes/deliveries.cpp
  routes/external_route.cpp
  routes/host_copies.cpp
  routes/sampler_cache.cpp
  routes/stage.cpp
  routes/vulkan_storage.cpp)

target_link_libraries(cugfx_vulkan PUBLIC cugfx::vulkan_base Vulkan::Headers)
cugfx_use_internals(cugfx_vulkan vulkan_base)
target_compile_definitions(cugfx_vulkan PRIVATE VK_NO_PROTOTYPES)

# It must follow the allocator's own header, so only the test that has that header can compile it.
set_source_files_properties(include/cugfx/vma.hpp PROPERTIES SKIP_LINTING ON)
