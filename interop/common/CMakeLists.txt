cugfx_add_library(interop
  clearing.cpp
  context.cpp
  external_link.cpp
  fault_watch.cpp
  gpu_staging.cpp
  host_staging.cpp
  mapping.cpp
  mapping_state.cpp
  os_handles.cpp
  pieces.cpp
  ring.cpp
  route.cpp
  second_handles.cpp
  session.cpp
  timeline_router.cpp)

target_link_libraries(cugfx_interop PUBLIC cugfx::core)
cugfx_use_internals(cugfx_interop core)
target_link_libraries(cugfx_interop_internals INTERFACE cugfx_core_internals)
