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
export CC CXX

cmake=$(cached CMAKE_COMMAND)
# This build has no precompiled headers, so that it notices a missing include.
"$cmake" -S . -B build/with-gcc13 -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DCUGFX_BUILD_PROGRAMS=OFF \
  -DCMAKE_CUDA_COMPILER="$(cached CMAKE_CUDA_COMPILER)" -DCMAKE_CUDA_ARCHITECTURES=75-virtual \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
"$cmake" --build build/with-gcc13 >build/with-gcc13/log || { cat build/with-gcc13/log && exit 1; }
echo "The libraries build with GCC 13."
