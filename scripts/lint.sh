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
  local emit=(-fpch-instantiate-templates -Xclang -emit-pch -S cmake/system_headers.hpp -DNDEBUG)
  local cpp=(-x c++-header -std=c++23 -O3 -fPIC -isystem"$cuda/include" -isystem"$cuda/include/cccl" "${emit[@]}")
  local cu=(-x cuda "${cuda_flags[@]}" "${emit[@]}") gmock=(-DGTEST_HAS_PTHREAD=1 -include gmock/gmock.h)
  clang++-22 "${cpp[@]}" -o build/lint/cpp.pch
  clang++-22 "${cpp[@]}" "${gmock[@]}" -o build/lint/test_cpp.pch
  clang++-22 "${cu[@]}" -o build/lint/cu.pch
  clang++-22 "${cu[@]}" "${gmock[@]}" -o build/lint/test_cu.pch
}

# Lists each file that the build compiles as part of a larger one, after the name of that one.
list_merged() {
  ninja -C build -t inputs all | grep -E '/Unity/.*\.(cxx|cu)$' | (cd build && xargs realpath) |
    xargs -r grep -H '^#include' | sed -E "s|:#include \"$PWD/(.*)\"| \1|"
}

# Prints those of the build's flags for a file that match a pattern, because clang can read neither nvcc's command lines
# nor GCC's precompiled headers. One of nanobind's macros is left out, because clang-tidy takes its text for a subtraction.
flags_of() {
  local unit
  unit=$(awk -v file="$1" '$2 == file { print $1; exit }' build/lint/merged)
  ninja -C build -t commands "${unit:-$PWD/$1}^" | tail -n 1 |
    grep -oE -- " (-I|-D|-isystem[ =]$2)[^ ]+" | sed -E 's/^ //; s/^-isystem[ =]/-isystem/; /^-Winvalid-pch|^-DNB_BACKEND_PYPI/d'
}

# tidy <file whose flags apply> <argument of clang-tidy>...
tidy() {
  local flags pch=$PWD/build/lint/
  if [[ $1 == tests/*_test.* ]]; then pch+=test_; fi
  case $1 in
    # It must not compile.
    tests/apart/captured_param.cu) ;;
    *.c) clang-tidy-22 --quiet -p build "${@:2}" ;;
    *.cpp)
      mapfile -t flags < <(flags_of "$1" '|-W')
      # RapidCheck uses what C++23 deprecates. GCC still reports any such use of ours.
      clang-tidy-22 --quiet "${@:2}" -- -std=c++23 -O3 -fPIC -include-pch "${pch}cpp.pch" -iquote "${1%/*}" \
        "${flags[@]}" -Wno-deprecated-declarations
      ;;
    *.cu)
      mapfile -t flags < <(cat build/lint/cuda_flags && flags_of "$1" '')
      clang-tidy-22 --quiet "${@:2}" -- -x cuda -include-pch "${pch}cu.pch" -iquote "${1%/*}" "${flags[@]}"
      ;;
  esac
}

# Files that the build merges are first checked as one text, which takes a third of the time. They are joined and not
# included, because some checks skip included files. Only if that finds something is each file checked alone.
tidy_group() {
  local file status=0 joined=build/lint/${1//\//_}
  if (($# > 1)); then
    cat "$@" >"$joined"
    tidy "$1" "$joined" --checks=-readability-duplicate-include >"$joined.log" 2>&1 && return
  fi
  for file; do tidy "$file" "$file" || status=1; done
  return $status
}
export -f flags_of tidy tidy_group

# Puts the files that it reads on one line for each larger file that they are part of.
group() {
  awk 'NR == FNR { if (!($2 in unit)) unit[$2] = $1; next }
       { key = $1 in unit ? unit[$1] : $1; files[key] = files[key] " " $1 }
       END { for (key in files) print files[key] }' build/lint/merged - | awk '{ print NF, $0 }' | sort -rn | cut -d' ' -f2-
}

check_python() {
  local tools=build/venv/bin
  $tools/ruff format --check --quiet bench examples interop tests
  $tools/ruff check --quiet bench examples interop tests
  MYPYPATH=build/python $tools/mypy build/python/cugfx bench/*.py examples/python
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
printf '%s\n' "${cuda_flags[@]}" >build/lint/cuda_flags
list_merged >build/lint/merged
# shellcheck disable=SC2016
printf '%s\n' "${sources[@]}" | { grep -E '\.(c|cpp|cu)$' || true; } | group |
  xargs -r -P "$(nproc)" -L 1 bash -c 'tidy_group "$@"' tidy_group
echo "lint: ${#sources[@]} files are clean"
