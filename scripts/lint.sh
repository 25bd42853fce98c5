#!/usr/bin/env bash
# Checks every source file, or those named. It needs a finished build in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

list() { git ls-files --cached --others --exclude-standard "$@"; }

cuda=$(dirname "$(dirname "$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' build/CMakeCache.txt)")")
cuda_flags=(-std=c++20 --cuda-host-only -nocudalib --cuda-gpu-arch=sm_86 -Wno-unknown-cuda-version
  --cuda-path="$cuda" -isystem"$cuda/include/cccl")

# Most of clang-tidy's time would go on parsing the same system headers for each file, so they are parsed once.
precompile() {
  mkdir -p build/lint
  # clang cannot read GCC's precompiled headers.
  sed -E 's/ -Winvalid-pch -include [^ ]+//' build/compile_commands.json >build/lint/compile_commands.json
  local emit=(-fpch-instantiate-templates -Xclang -emit-pch -S cmake/system_headers.hpp -DNDEBUG)
  local cpp=(-x c++-header -std=c++23 -O3 -fPIC -isystem"$cuda/include" -isystem"$cuda/include/cccl" "${emit[@]}")
  local cu=(-x cuda "${cuda_flags[@]}" "${emit[@]}") gmock=(-DGTEST_HAS_PTHREAD=1 -include gmock/gmock.h)
  clang++-22 "${cpp[@]}" -o build/lint/cpp.pch
  clang++-22 "${cpp[@]}" "${gmock[@]}" -o build/lint/test_cpp.pch
  clang++-22 "${cu[@]}" -o build/lint/cu.pch
  clang++-22 "${cu[@]}" "${gmock[@]}" -o build/lint/test_cu.pch
}

# tidy <file> <flag for CUDA>...
tidy() {
  local flags unit pch=$PWD/build/lint/
  if [[ $1 == tests/*_test.* ]]; then pch+=test_; fi
  case $1 in
    # It must not compile.
    tests/apart/captured_param.cu) ;;
    *.c) clang-tidy-22 --quiet -p build/lint "$1" ;;
    *.cpp)
      # RapidCheck uses what C++23 deprecates. GCC still reports any such use of ours.
      flags=(-O3 -fPIC -include-pch "${pch}cpp.pch" -Wno-deprecated-declarations)
      clang-tidy-22 --quiet -p build/lint "$1" "${flags[@]/#/--extra-arg=}"
      ;;
    *.cu)
      # clang cannot read nvcc's command lines, so a CUDA file gets the build's include paths and definitions by hand.
      unit=$(grep -slF "$PWD/$1" "$PWD"/build/tests/CMakeFiles/*/Unity/*.cu || echo "$PWD/$1")
      mapfile -t flags < <(ninja -C build -t commands "$unit^" | tail -n 1 |
        grep -oE -- ' (-I|-D|-isystem[ =])[^ ]+' | sed -E 's/^ //; s/^-isystem[ =]/-isystem/')
      clang-tidy-22 --quiet "$1" -- -x cuda "${@:2}" -include-pch "${pch}cu.pch" "${flags[@]}"
      ;;
  esac
}
export -f tidy

# Debian 12 has no ruff.
check_python() {
  local tools=build/python/bin
  [[ -x $tools/mypy ]] || { /usr/bin/python3 -m venv build/python && $tools/pip install -q 'ruff==0.14.*' 'mypy==1.18.*'; }
  $tools/ruff format --check --quiet examples
  $tools/ruff check --quiet examples
  $tools/mypy --strict --ignore-missing-imports --cache-dir build/mypy examples
}

if (($#)); then
  sources=("$@")
else
  mapfile -t sources < <(list '*.c' '*.cpp' '*.cu' '*.h' '*.hpp' '*.cuh')
  shellcheck -x run .ci/run scripts/*.sh
  check_python
fi
clang-format-22 --dry-run --Werror "${sources[@]}"
precompile
# shellcheck disable=SC2016
printf '%s\n' "${sources[@]}" | grep -E '\.(c|cpp|cu)$' |
  xargs -P "$(nproc)" -I{} bash -c 'tidy "$@"' tidy {} "${cuda_flags[@]}"
echo "lint: ${#sources[@]} files are clean"
