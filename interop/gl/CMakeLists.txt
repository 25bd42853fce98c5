cugfx_add_library(gl
  blitter.cpp
  borrowed_origin.cpp
  created_origin.cpp
  current_context.cpp
  external_route.cpp
  gl.cpp
  gl_api.cpp
  gl_buffer.cpp
  gl_format.cpp
  gl_object.cpp
  gl_renderbuffer.cpp
  gl_session.cpp
  gl_stage.cpp
  gl_texture.cpp
  imported_origin.cpp
  own_objects.cpp
  pixel_store.cpp
  registered_route.cpp
  registering_origin.cpp
  texture_target.cpp
  texture_views.cpp)

target_link_libraries(cugfx_gl PUBLIC cugfx::interop PRIVATE cugfx_private_glad ${CMAKE_DL_LIBS})
cugfx_use_internals(cugfx_gl interop)

if(CUGFX_VULKAN)
  target_link_libraries(cugfx_gl PRIVATE cugfx::vulkan_base)
  target_compile_definitions(cugfx_gl PRIVATE CUGFX_HAS_VULKAN)
endif()
