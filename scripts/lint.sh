#!/usr/bin/env bash
# Checks every source file, or those named. It needs a finished build in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

list() { git ls-files --cached --others --exclude-standard "$@"; }

# clang cannot read nvcc's command lines, so a CUDA file gets the build's include paths and definitions by hand.
tidy() {
  if [[ $1 != *.cu ]]; then
    clang-tidy-22 --quiet -p build "$1"
    return
  fi
  local cuda flags
  cuda=$(dirname "$(dirname "$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' build/CMakeCache.txt)")")
  mapfile -t flags < <(ninja -C build -t commands "$PWD/$1^" | tail -n 1 | grep -oE -- ' (-I|-D|-isystem[ =])[^ ]+' |
    sed -E 's/^ //; s/^-isystem[ =]/-isystem/')
  clang-tidy-22 --quiet "$1" -- -x cuda -std=c++20 --cuda-host-only -nocudalib --cuda-gpu-arch=sm_86 \
    -Wno-unknown-cuda-version --cuda-path="$cuda" -isystem"$cuda/include/cccl" "${flags[@]}"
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
# shellcheck disable=SC2016
printf '%s\n' "${sources[@]}" | grep -E '\.(c|cpp|cu)$' | xargs -P "$(nproc)" -I{} bash -c 'tidy "$1"' tidy {}
echo "lint: ${#sources[@]} files are clean"
