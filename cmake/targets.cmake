# Settings for every target of cugfx's own. None of them reaches a consumer.
function(cugfx_configure target)
  set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
  list(TRANSFORM warnings PREPEND "-Xcompiler=" OUTPUT_VARIABLE host_warnings)
  if(CUGFX_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND host_warnings -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${host_warnings}>")
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

# cugfx_add_library(<name> <source>...) makes cugfx::<name> from the current folder's include/ and src/.
# cugfx's other layers link cugfx_<name>_internals for the private headers.
function(cugfx_add_library name)
  list(TRANSFORM ARGN PREPEND "src/" OUTPUT_VARIABLE sources)
  add_library(cugfx_${name} STATIC ${sources})
  add_library(cugfx::${name} ALIAS cugfx_${name})
  target_include_directories(cugfx_${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}/include")
  cugfx_configure(cugfx_${name})

  add_library(cugfx_${name}_internals INTERFACE)
  target_include_directories(cugfx_${name}_internals INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/src")
endfunction()

function(cugfx_add_program name)
  add_executable(${name} ${ARGN})
  cugfx_configure(${name})
endfunction()
