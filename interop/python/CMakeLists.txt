find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule GLOBAL)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

nanobind_add_module(cugfx_native BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.11 NB_SUPPRESS_WARNINGS PROTECT_STACK
  src/buffers.cpp
  src/module.cpp
  src/tensor.cpp
  src/textures.cpp
  src/windows.cpp)
block()
  # Python's header must come before the system's, so none are precompiled.
  unset(cugfx_precompiled)
  cugfx_configure(cugfx_native)
endblock()
cugfx_merge_folders(cugfx_native)
target_link_libraries(cugfx_native PRIVATE cugfx::window)
cugfx_use_internals(cugfx_native core dlpack window)
# It carries its own C++ runtime, and stays loaded, for the same reasons as the plugin.
target_link_options(cugfx_native PRIVATE -static-libstdc++ "LINKER:--exclude-libs,ALL,-z,nodelete")

# The build folder gets a whole package, so that it can be used and tested with no install.
set(package "${PROJECT_BINARY_DIR}/python/cugfx")
set_target_properties(cugfx_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cugfx" cugfx/*)
foreach(name IN LISTS files)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/cugfx/${name}" "${package}/${name}" SYMBOLIC)
endforeach()
# The package has a GLFW of its own, because its thread must not share one with an application's windows.
get_target_property(glfw_library glfw LOCATION)
file(COPY_FILE "${glfw_library}" "${package}/libglfw.so" ONLY_IF_DIFFERENT)

nanobind_add_stub(cugfx_native_stub MODULE _native OUTPUT "${package}/_native.pyi" PYTHON_PATH "${package}" DEPENDS cugfx_native)
add_custom_target(cugfx_python ALL DEPENDS cugfx_native cugfx_native_stub)

if(SKBUILD)
  install(TARGETS cugfx_native LIBRARY DESTINATION cugfx COMPONENT python)
  install(FILES "${package}/_native.pyi" "${package}/libglfw.so" DESTINATION cugfx COMPONENT python)
  # A wheel has copies of these libraries, whose terms ask for their notices to go with them.
  foreach(library libglfw3 liblz4-1 libzstd1)
    install(FILES /usr/share/doc/${library}/copyright DESTINATION cugfx/notices RENAME ${library} COMPONENT python OPTIONAL)
  endforeach()
endif()
