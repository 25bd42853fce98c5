# Settings for every target of cugfx's own. None of them reaches a consumer.
function(cugfx_configure target)
  set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
  list(TRANSFORM warnings PREPEND "-Xcompiler=" OUTPUT_VARIABLE host_warnings)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${host_warnings}>")
  set_target_properties(${target} PROPERTIES
    COMPILE_WARNING_AS_ERROR "${CUGFX_WERROR}"
    POSITION_INDEPENDENT_CODE ON
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(cugfx_precompiled)
    target_precompile_headers(${target} REUSE_FROM ${cugfx_precompiled})
    # A program would get -fPIE, and GCC accepts precompiled headers only with the setting that they were made with.
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fPIC>")
  endif()
endfunction()

# Compiles the .cpp files of each of the target's folders as one, because most of a compiler's time for a file goes on
# its headers. So two files in a folder must not define the same name, even in an unnamed namespace.
function(cugfx_merge_folders target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${target}/${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# cugfx_precompile(<target> [HEADER <header> LIBRARY <its library>]) precompiles the system headers and the one named,
# with this folder's flags. The .cpp files of the targets that are configured afterwards, here or below, use the result.
function(cugfx_precompile target)
  cmake_parse_arguments(PARSE_ARGV 1 extra "" "HEADER;LIBRARY" "")
  if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/system_headers.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(${target} OBJECT "${source}")
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${target} PRIVATE CUDA::toolkit ${extra_LIBRARY})
  target_precompile_headers(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/system_headers.hpp" ${extra_HEADER})
  set(cugfx_precompiled ${target} PARENT_SCOPE)
endfunction()

# Installs a target as cugfx::<name>, for find_package's component to load.
function(cugfx_install target name component)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(CUGFX_INSTALL)
    install(TARGETS ${target} EXPORT cugfx-${component} FILE_SET HEADERS FILE_SET details)
    set_property(GLOBAL APPEND PROPERTY cugfx_installed_targets ${target})
  endif()
endfunction()

# The target all_verify_interface_header_sets compiles each header alone, except those in detail/.
function(cugfx_add_public_headers target)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*)
  file(GLOB details include/cugfx/detail/*)
  list(REMOVE_ITEM headers ${details})
  target_sources(${target} PUBLIC
    FILE_SET HEADERS BASE_DIRS include FILES ${headers}
    FILE_SET details TYPE HEADERS BASE_DIRS include FILES ${details})
  set_target_properties(${target} PROPERTIES
    VERIFY_INTERFACE_HEADER_SETS ${PROJECT_IS_TOP_LEVEL} INTERFACE_HEADER_SETS_TO_VERIFY HEADERS)
endfunction()

# cugfx_add_library(<name> [SHARED | INTERNAL] [COMPONENT <component>] <source>...) makes cugfx::<name> from the current
# folder's include/, internal/ and src/. An INTERNAL library has no public header, and is not installed.
function(cugfx_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "SHARED;INTERNAL" COMPONENT "")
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
  cugfx_configure(cugfx_${name})
  cugfx_merge_folders(cugfx_${name})
  if(NOT library_INTERNAL)
    cugfx_add_public_headers(cugfx_${name})
    cugfx_install(cugfx_${name} ${name} ${library_COMPONENT})
  endif()

  add_library(cugfx_${name}_internals INTERFACE)
  target_include_directories(cugfx_${name}_internals INTERFACE internal)
  target_include_directories(cugfx_${name} PRIVATE src)
  cugfx_use_internals(cugfx_${name} ${name})
endfunction()

# Lets one of cugfx's layers include the internal/ headers of those named. No layer can see another's src/.
function(cugfx_use_internals target)
  list(TRANSFORM ARGN REPLACE ".+" "$<BUILD_LOCAL_INTERFACE:cugfx_\\0_internals>")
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
      COMMAND CUDA::bin2c --const --static --name ${name}_${kind} "${out}/${name}.${kind}"
              > "${out}/${name}.${kind}.h"
      DEPENDS "${source}"
      VERBATIM)
    target_sources(${target} PRIVATE "${out}/${name}.${kind}.h")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${out}")
endfunction()
