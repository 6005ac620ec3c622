#!/usr/bin/env bash
# Builds Kokkos and Kokkos Kernels from the distribution's trilinos source package into .deps/.
# Debian's binary Kokkos has the Serial backend only.
#
# Usage: cmake/build-kokkos.sh host    Serial and OpenMP
#        cmake/build-kokkos.sh hip     HIP, for the GPU named in EMMSP_HIP_ARCH (VEGA908)
# Exit status 3 means that the source package could not be had.
set -euo pipefail

flavour=${1:?usage: cmake/build-kokkos.sh host|hip}
deps=$(cd "$(dirname "$0")/.." && pwd)/.deps
prefix=$deps/kokkos-$flavour
sources=$deps/trilinos
log=$deps/kokkos-$flavour.log

case $flavour in
  host) backend=(-DKokkos_ENABLE_OPENMP=ON) compiler=${CXX:-c++} standard=20 ;;
  hip)
    backend=(-DKokkos_ENABLE_HIP=ON "-DKokkos_ARCH_${EMMSP_HIP_ARCH:-VEGA908}=ON") compiler=hipcc
    # Debian 12's hipcc crashes on <regex>, which Kokkos's own sources use, as C++20.
    standard=17
    ;;
  *) echo "build-kokkos: '$flavour' is neither host nor hip" >&2; exit 2 ;;
esac

# A private source list and state folder leave the system's apt set-up alone.
download_sources() {
  local apt=$deps/apt codename
  # shellcheck source=/dev/null
  codename=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")
  mkdir -p "$apt/lists/partial" "$apt/cache" "$apt/empty"
  # shellcheck disable=SC2016  # apt expands these fields itself
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    "Created-By: Packages" "Codename: $codename" | sort -u >"$apt/sources.list"
  local options=(-q "-oDir::Etc::SourceList=$apt/sources.list" "-oDir::Etc::SourceParts=$apt/empty"
    "-oDir::State::Lists=$apt/lists" "-oDir::Cache=$apt/cache" "-oAPT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update || true # one unreachable list must not hide the others
  (cd "$apt" && apt-get "${options[@]}" source --download-only --tar-only trilinos) || return 1
  mkdir -p "$apt/unpacked"
  tar -xf "$apt"/trilinos_*.orig.tar.* -C "$apt/unpacked" --strip-components=2 --wildcards \
    --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels' || return 1
  mv "$apt/unpacked" "$sources"
  rm -rf "$apt"
}

install_package() {
  local package=$1 build=$deps/build-$flavour-$1
  shift
  cmake -S "$sources/$package" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_CXX_COMPILER=$compiler" "-DCMAKE_CXX_STANDARD=$standard" -DCMAKE_CXX_EXTENSIONS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_INSTALL_PREFIX=$prefix" \
    "-DCMAKE_PREFIX_PATH=$prefix" "$@" &&
    cmake --build "$build" --parallel "$(nproc)" --target install &&
    rm -rf "$build"
}

[[ -e $prefix/complete ]] && exit 0
mkdir -p "$deps"
if [[ ! -d $sources ]]; then
  echo "Downloading the trilinos source package, which holds Kokkos."
  download_sources >"$log" 2>&1 || { echo "The download failed: see $log" >&2; exit 3; }
fi

echo "Building Kokkos and Kokkos Kernels ($flavour) into $prefix. This happens once."
if ! { install_package kokkos -DKokkos_ENABLE_SERIAL=ON "${backend[@]}" &&
  install_package kokkos-kernels -DKokkosKernels_ADD_DEFAULT_ETI=OFF; } >>"$log" 2>&1; then
  tail -n 30 "$log" >&2
  echo "The Kokkos build failed: see $log" >&2
  exit 1
fi
touch "$prefix/complete"
