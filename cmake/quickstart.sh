#!/usr/bin/env bash
# Takes a fresh Debian machine to a working emmsp. Run it as root, or as a user who may use sudo.
#
# Usage: cmake/quickstart.sh         install what is missing, build, and forecast the shipped series
#        cmake/quickstart.sh test    install what is missing, build, and run the tests
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=cmake/packages.sh
source cmake/packages.sh

goal=${1:-forecast}
if [[ $# -gt 1 || ! $goal =~ ^(forecast|test)$ ]]; then
  echo "usage: cmake/quickstart.sh [test]" >&2
  exit 2
fi

install_packages "${build_packages[@]}" catch2 libhwloc-dev libopenmpi-dev openmpi-bin

mkdir -p build
configure() { cmake --preset "$preset" >build/configure.log 2>&1; }

preset=openmp
if ! configure; then
  # Most likely no Kokkos with OpenMP is installed. Any other cause shows when configure runs again.
  if ! cmake/build-kokkos.sh host; then
    echo "Using Debian's binary Kokkos instead. This build is serial: it runs on one core."
    install_packages libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev
    preset=serial
  fi
  configure || { cat build/configure.log >&2; exit 1; }
fi

if [[ $goal == test ]]; then
  cmake --build --preset "$preset" --parallel "$(nproc)"
  ctest --preset "$preset"
else
  cmake --build --preset "$preset" --parallel "$(nproc)" --target installable
  forecast=("build/$preset/bin/emmsp" forecast data/bike_sharing.csv)
  printf '\n$ %s\n' "${forecast[*]}"
  "${forecast[@]}"
fi
