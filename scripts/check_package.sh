#!/usr/bin/env bash
# Uses the package from outside the checkout as other projects do. It needs a finished build.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cached() { sed -n "s/^$1:[A-Z]*=//p" "$root/build/CMakeCache.txt"; }
PATH=$(dirname "$(cached CMAKE_COMMAND)"):$PATH
CXX=$(cached CMAKE_CXX_COMPILER)
CUDACXX=$(cached CMAKE_CUDA_COMPILER)
CUDAHOSTCXX=$(cached CMAKE_CUDA_HOST_COMPILER)
export CXX CUDACXX CUDAHOSTCXX CUDAToolkit_ROOT=${CUDACXX%/bin/nvcc}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cpack --config "$root/build/CPackConfig.cmake" -B packed >/dev/null
prefix="$work/moved here"
mkdir "$prefix"
tar -xf packed/*.tar.gz -C "$prefix" --strip-components=1
rm -r packed

refuse() {
  local found
  found=$(cat)
  [[ -z $found ]] || { echo "$1: $found" >&2 && exit 1; }
}
{ grep -rlF -e "$root" -e "$CUDAToolkit_ROOT" "$prefix" --include='*.cmake' || true; } | refuse "not relocatable"
nm -g --defined-only "$prefix"/lib*/*.a | awk '$3 ~ /^(vk|gl|egl|GLAD|stbi)/' | refuse "symbols that could clash"
# GCC 16 changed the layout of these, and a user's .cu files may bring an older compiler's inline functions for them.
nm -C "$prefix"/lib*/*.a | awk '/std::(jthread|stop_token|stop_source|counting_semaphore|.*__wait_impl|__format::)/' |
  refuse "types that differ between compilers"
if [[ $(cached CUGFX_PLUGIN) == ON ]]; then
  nm -D --defined-only "$prefix"/lib*/libcugfx.so | awk '{print $3}' | sort >exported
  grep -oE '\bcugfx_[a-z_]+\(' "$prefix/include/cugfx.h" | tr -d '(' | sort | diff - exported
  readelf -d "$prefix"/lib*/libcugfx.so | awk '/NEEDED.*lib(stdc|gcc|gomp)/' | refuse "the plugin needs the compiler's"
  cc -std=c99 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c "$prefix/include/cugfx.h"
fi

echo "Compiling each header alone, and all of them before and after those of loaders and toolkits"
cmake --build "$root/build" --target all_verify_interface_header_sets >log || { cat log && exit 1; }
flags=(-std=c++20 -fsyntax-only -Wall -Wextra -Wno-missing-field-initializers -Werror -I"$prefix/include"
  -isystem "$CUDAToolkit_ROOT/include" -isystem "$(cached CUGFX_CCCL_DIR)" -x c++)
# vma.hpp is for projects that have the allocator; the suite compiles it.
(cd "$prefix/include" && find cugfx -name '*.hpp' ! -path '*/detail/*' ! -name vma.hpp -printf '#include <%p>\n') >headers
# The macros stand in for Qt's and for windows.h, which need not be installed.
loaders='#include <volk.h>
#include <vulkan/vulkan.hpp>
#include <GL/gl.h>
#include <GL/glx.h>
#include <X11/Xlib.h>
#define slots
#define signals public
#define emit
#define foreach(variable, container)
#define forever for (;;)
#define near
#define far'
# GoogleTest itself cannot be included after Xlib.h, which defines Bool and None.
{ echo "$loaders" && grep -v gtest.hpp headers; } | clang++-22 "${flags[@]}" -
{ cat headers && echo "$loaders"; } | "$CXX" "${flags[@]}" -DVK_NO_PROTOTYPES -

{
  echo $'#include <cmath>\n#define min(a, b) (a)\n#define max(a, b) (b)'
  printf '#include <cugfx/%s.hpp>\n' loaded_kernel kernels core gl vulkan vulkan_engine testing/headless
  echo 'static_assert(min(2, 1) == 2);'
} | "$CXX" "${flags[@]}" -

# consume <project> <command> <cmake argument>...
consume() {
  echo "Building $1 with ${*:3}"
  rm -rf project
  cp -r "$root/$1" project
  cp "$root"/examples/{first_test.cu,ramp.png} project
  cmake -S project -B project/build -G Ninja --log-level=WARNING -Wno-unused-cli "${@:3}" >/dev/null
  cmake --build project/build >log || { cat log && exit 1; }
  (cd project && bash -c "$2")
}
consume tests/package/installed build/first_test -DCMAKE_PREFIX_PATH="$prefix"
consume examples/tutorial 'xvfb-run -a build/coral 3' -DCMAKE_PREFIX_PATH="$prefix"
consume tests/package/fetched build/my_renderer -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON
echo "The package works."
