#!/usr/bin/env bash
# Builds the libraries with GCC 13, the oldest that cugfx supports. It uses the nvcc of a finished build in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
cached() { sed -n "s/^$1:[A-Z]*=//p" build/CMakeCache.txt; }

CC=gcc-13 CXX=g++-13
if ! command -v "$CXX" >/dev/null; then
  # Debian 12 has no GCC 13. conda-forge's must be told where Debian keeps its headers and start-up files.
  [[ -d build/gcc13 ]] || micromamba create -qy -p "$PWD/build/gcc13" -c conda-forge gxx_impl_linux-64=13
  triple=$(cc -print-multiarch)
  system="--sysroot=/ -B/usr/lib/$triple -idirafter /usr/include/$triple"
  CC="$PWD/build/gcc13/bin/x86_64-conda-linux-gnu-gcc $system"
  CXX="$PWD/build/gcc13/bin/x86_64-conda-linux-gnu-g++ $system"
fi
# No device code from this build is run, so it need not be optimised.
export CC CXX CUDAFLAGS=--Ofast-compile=max

configure=("$(cached CMAKE_COMMAND)" -G Ninja --log-level=WARNING -DCMAKE_CUDA_ARCHITECTURES=75-virtual
  -DCMAKE_CUDA_COMPILER="$(cached CMAKE_CUDA_COMPILER)")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
quietly() { "$@" >"$work/log" || { cat "$work/log" && exit 1; }; }

echo "Building the last commit with GCC 13, in a project that fetches it and has no Vulkan"
quietly "${configure[@]}" -S tests/package/fetched -B "$work/fetched" -DCMAKE_DISABLE_FIND_PACKAGE_Vulkan=ON \
  -Dcugfx_url="file://$PWD" -Dcugfx_commit="$(git rev-parse HEAD)"
quietly ninja -C "$work/fetched"
"$work/fetched/my_renderer"

echo "Compiling the libraries that such a project leaves out"
# As in a project that fetches cugfx, nothing is precompiled here, so a missing include is noticed.
quietly "${configure[@]}" -S . -B "$work/rest" -DCMAKE_BUILD_TYPE=None -DCUGFX_BUILD_PROGRAMS=OFF \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DCUGFX_PYTHON=ON -DPython_EXECUTABLE="$(cached Python_EXECUTABLE)"
mapfile -t objects < <(ninja -C "$work/rest" -t targets all |
  grep -oE '^interop/(vulkan|vulkan_base|testing|dlpack|window|plugin|python)/.*\.o')
((${#objects[@]}))
quietly ninja -C "$work/rest" "${objects[@]}"
echo "The libraries build with GCC 13."
