find_package(glfw3 REQUIRED GLOBAL)

cugfx_add_library(window INTERNAL
  mailbox.cpp
  screen.cpp
  screen_thread.cpp
  tiling.cpp
  viewer.cpp
  window.cpp)

# GLFW is opened at run time, so only its header is needed.
target_include_directories(cugfx_window SYSTEM PRIVATE
  "$<TARGET_PROPERTY:glfw,INTERFACE_INCLUDE_DIRECTORIES>" "${CUGFX_STB_DIR}")
target_compile_definitions(cugfx_window PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(cugfx_window PUBLIC cugfx::dlpack cugfx::testing PRIVATE cugfx_private_glad)
cugfx_use_internals(cugfx_window dlpack gl interop)
