# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that ./run installs.

build_packages=(
  build-essential ninja-build pkg-config python3-dev python3-venv python3-glad glslang-tools
  libvulkan-dev libgl-dev libegl-dev libglfw3-dev libimgui-dev libstb-dev
  libcli11-dev nlohmann-json3-dev libgtest-dev libgmock-dev librapidcheck-dev zlib1g-dev
  libdlpack-dev libvulkan-volk-dev libzstd-dev liblz4-dev
)
# Mesa, for machines that have no other driver.
driver_packages=(libegl-mesa0 libglx-mesa0 libgl1-mesa-dri mesa-vulkan-drivers)
# Only one example needs these.
qt_packages=(qt6-base-dev libqt6opengl6-dev qt6-qpa-plugins)
test_packages=(vulkan-validationlayers xvfb xauth xdotool "${qt_packages[@]}")
lint_packages=(clang-22 clang-format-22 clang-tidy-22 git shellcheck "${qt_packages[@]}")

die() {
  echo "run: $*" >&2
  exit 1
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. The build needs your system's: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    # shellcheck disable=SC2016
    grep -qx installed <(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "install those packages as root, then run this again"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
