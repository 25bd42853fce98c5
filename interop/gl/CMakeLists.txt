cugfx_add_library(gl
  current_context.cpp
  gl.cpp
  gl_format.cpp
  gl_session.cpp
  gl_stage.cpp
  gl_texture.cpp
  registered_route.cpp
  texture_origin.cpp)

target_link_libraries(cugfx_gl
  PUBLIC cugfx::interop
  PRIVATE cugfx_interop_internals cugfx_private_glad ${CMAKE_DL_LIBS})
