# shellcheck shell=bash
# Finds or installs CMake and the compilers. What the system's packages cannot give goes in the build folder.

# at_least <version> <least version>
at_least() { printf '%s\n' "$2" "$1" | sort -VC; }

# install_first <package>... installs the first of them that the system offers.
install_first() {
  command -v apt-cache >/dev/null || return 1
  local package
  for package in "$@"; do
    if [[ -n $(apt-cache madison "$package") ]]; then
      install_packages "$package"
      return
    fi
  done
  return 1
}

# ensure_cmake <build folder> puts CMake 4.4 or later on PATH.
ensure_cmake() {
  local own=$1/cmake
  PATH=$own/bin:$PATH
  at_least "$(cmake --version 2>/dev/null | grep -oE '[0-9.]+' | head -n 1)" 4.4 && return
  echo "Installing CMake 4.4 in $own"
  /usr/bin/python3 -m venv "$own"
  "$own/bin/pip" install -q 'cmake==4.4.*'
  hash -r
}

ensure_nvcc() {
  [[ -n ${CUDACXX:-} ]] || command -v nvcc >/dev/null && return
  PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
  command -v nvcc >/dev/null || die "nvcc was not found; install the CUDA Toolkit (13.0 or later), or set CUDACXX"
}

# Sets CXX and CC to the newest GCC that is installed under its version's name, if that is 13 or later.
find_gcc() {
  local version
  for version in 16 15 14 13; do
    command -v "g++-$version" >/dev/null || continue
    export CXX=g++-$version CC=gcc-$version
    return
  done
  return 1
}

ensure_gcc() {
  [[ -n ${CXX:-} ]] || at_least "$(c++ -dumpversion)" 13 || find_gcc || { install_first g++-{16..13} && find_gcc; } ||
    die "cugfx needs GCC 13 or later, which this system's packages lack; install it, and set CXX and CC"
}

# ensure_host_compiler <source folder> sees to it that there is a compiler which nvcc accepts. CMake then picks it.
ensure_host_compiler() {
  cmake -P "$1/cmake/host_compiler.cmake" 2>/dev/null || install_first g++-{15..12} || true
}

# ensure_python_tools <source folder> installs the group "dev" of pyproject.toml in build/venv.
ensure_python_tools() {
  local own=$1/build/venv
  cmp -s "$1/pyproject.toml" "$own/pyproject.toml" && return
  echo "Installing Python's tools in $own"
  /usr/bin/python3 -m venv --upgrade-deps "$own" >/dev/null
  "$own/bin/pip" install -q --no-compile --group "$1/pyproject.toml:dev"
  cp "$1/pyproject.toml" "$own"
}
