# Fails if an include runs back up within a library, or if a folder has grown too large. Between libraries the build
# does the checking: each can include only the public and internal headers of those that it links.
cmake_minimum_required(VERSION 4.4)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

# Each argument after the library names a folder of its src/, lowest first, and then the internal headers that belong to
# that folder. The files that lie in src/ itself come last, with the remaining headers.
function(check_library library)
  set(rank 0)
  foreach(layer IN LISTS ARGN)
    separate_arguments(layer)
    list(POP_FRONT layer folder)
    set(rank_of_${folder} ${rank})
    foreach(header IN LISTS layer)
      set(rank_of_${header}.hpp ${rank})
    endforeach()
    math(EXPR rank "${rank} + 1")
  endforeach()

  # A file is known by its first folder, or by its own name if it has none.
  file(GLOB_RECURSE files "${root}/${library}/src/*" "${root}/${library}/internal/*")
  foreach(file IN LISTS files)
    string(REGEX REPLACE "^.*/${library}/(src|internal/cugfx/internal)/([^/]+).*" "\\2" key "${file}")
    if(NOT DEFINED rank_of_${key})
      set(rank_of_${key} ${rank})
    endif()
    list(APPEND keys ${key})
  endforeach()

  foreach(file key IN ZIP_LISTS files keys)
    file(STRINGS "${file}" includes REGEX "^#include (\"|<cugfx/internal/)")
    foreach(line IN LISTS includes)
      string(REGEX REPLACE "^#include (\"|<cugfx/internal/)([^/\">]+).*" "\\2" included "${line}")
      if(included STREQUAL ".." OR rank_of_${included} GREATER rank_of_${key})
        message(SEND_ERROR "${file} reaches above its folder: ${line}")
      endif()
    endforeach()
  endforeach()
endfunction()

check_library(cudacore "base fail format_names result" "cuda cuda_support teardown" "code device_code"
  "resource description storage resource" "passes passes" "graph graph_data" "run captured_passes heap runner_state")
check_library(kernels base image tensor yuv)
check_library(interop/common "routes exporter external_storage route staged_route stoppable_thread timelines")
check_library(interop/gl "objects gl_api gl_embedded_read gl_pixel_store" routes)
check_library(interop/vulkan commands routes in_queue context engine)

# The public headers stay in one folder, because users name them by their paths.
foreach(top bench cudacore/src demo examples interop kernels/src tests)
  file(GLOB_RECURSE folders RELATIVE "${root}" "${root}/${top}/*")
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  foreach(folder IN LISTS folders)
    string(APPEND files_in_${folder} x)
    string(LENGTH "${files_in_${folder}}" count)
    if(count EQUAL 26)
      message(SEND_ERROR "${folder} has more than 25 files; split it by subject")
    endif()
  endforeach()
endforeach()
