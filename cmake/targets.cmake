# Settings for every target of cugfx's own. None of them reaches a consumer.
function(cugfx_configure target)
  set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
  list(TRANSFORM warnings PREPEND "-Xcompiler=" OUTPUT_VARIABLE host_warnings)
  if(CUGFX_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND host_warnings -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${host_warnings}>")
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

# Installs a target as cugfx::<name>, for find_package's component to load.
function(cugfx_install target name component)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(CUGFX_INSTALL)
    install(TARGETS ${target} EXPORT cugfx-${component})
    if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/include")
      install(DIRECTORY include/ TYPE INCLUDE)
    endif()
  endif()
endfunction()

# cugfx_add_library(<name> [SHARED] [COMPONENT <component>] <source>...) makes cugfx::<name> from the current folder's
# include/ and src/.
function(cugfx_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library SHARED COMPONENT "")
  list(TRANSFORM library_UNPARSED_ARGUMENTS PREPEND "src/" OUTPUT_VARIABLE sources)
  set(type STATIC)
  if(library_SHARED)
    set(type SHARED)
  endif()
  if(NOT library_COMPONENT)
    set(library_COMPONENT core)
  endif()
  add_library(cugfx_${name} ${type} ${sources})
  add_library(cugfx::${name} ALIAS cugfx_${name})
  target_include_directories(cugfx_${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  cugfx_configure(cugfx_${name})
  cugfx_install(cugfx_${name} ${name} ${library_COMPONENT})

  add_library(cugfx_${name}_internals INTERFACE)
  target_include_directories(cugfx_${name}_internals INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/src")
endfunction()

# Lets one of cugfx's layers see the private headers of those named.
function(cugfx_use_internals target)
  list(TRANSFORM ARGN REPLACE ".+" "$<BUILD_INTERFACE:cugfx_\\0_internals>")
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

function(cugfx_add_program name)
  add_executable(${name} ${ARGN})
  cugfx_configure(${name})
endfunction()

# cugfx_embed_kernels(<target> <name>.cu) compiles a file as the plugin's users do. The target can then include
# <name>.ptx.h and <name>.cubin.h, which define the arrays <name>_ptx and <name>_cubin.
function(cugfx_embed_kernels target source)
  cmake_path(GET source STEM name)
  cmake_path(ABSOLUTE_PATH source)
  set(out "${CMAKE_CURRENT_BINARY_DIR}/embedded")
  file(MAKE_DIRECTORY "${out}")
  string(REGEX MATCH "[0-9]+" architecture "${CMAKE_CUDA_ARCHITECTURES};75")
  foreach(kind ptx cubin)
    add_custom_command(
      OUTPUT "${out}/${name}.${kind}.h"
      COMMAND "${CMAKE_CUDA_COMPILER}" -${kind} -arch=sm_${architecture} -o "${out}/${name}.${kind}" "${source}"
      COMMAND "${CUDAToolkit_BIN_DIR}/bin2c" --const --static --name ${name}_${kind} "${out}/${name}.${kind}"
              > "${out}/${name}.${kind}.h"
      DEPENDS "${source}"
      VERBATIM)
    target_sources(${target} PRIVATE "${out}/${name}.${kind}.h")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${out}")
endfunction()
