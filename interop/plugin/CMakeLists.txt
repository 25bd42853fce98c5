cugfx_add_library(plugin SHARED COMPONENT plugin
  boundary.cpp
  contexts.cpp
  graphs.cpp
  handles.cpp
  kernel_passes.cpp
  mappings.cpp
  objects.cpp
  read_backs.cpp
  ready_made.cpp
  resources.cpp
  rings.cpp
  tensors.cpp)

math(EXPR version_number "${PROJECT_VERSION_MAJOR} * 1000000 + ${PROJECT_VERSION_MINOR} * 1000 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(cugfx_plugin PRIVATE CUGFX_VERSION_NUMBER=${version_number})
target_link_libraries(cugfx_plugin PRIVATE
  "$<BUILD_INTERFACE:cugfx::gl>" "$<BUILD_LOCAL_INTERFACE:cugfx::dlpack>" "$<BUILD_INTERFACE:cugfx::vulkan>")
cugfx_use_internals(cugfx_plugin interop dlpack)

# It carries its own C++ runtime, so that it loads where the system's is older than the compiler's. It stays loaded
# after dlclose, because CUDA's runtime and the host executor keep threads that run its code.
target_link_options(cugfx_plugin PRIVATE -static-libstdc++ -static-libgcc
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--exclude-libs,ALL,--no-undefined,-z,nodelete")
set_target_properties(cugfx_plugin PROPERTIES OUTPUT_NAME cugfx SOVERSION ${PROJECT_VERSION_MAJOR})
