cugfx_add_library(interop
  context.cpp
  mapping.cpp
  mapping_state.cpp
  route.cpp
  session.cpp
  staged_route.cpp)

target_link_libraries(cugfx_interop PUBLIC cugfx::core PRIVATE cugfx_core_internals)
target_link_libraries(cugfx_interop_internals INTERFACE cugfx_core_internals)
