#!/usr/bin/env bash
# Builds Kokkos and Kokkos Kernels from the distribution's trilinos source package into .deps/.
# Debian's binary Kokkos has the Serial backend only.
#
# Usage: cmake/build-kokkos.sh host    Serial and OpenMP
#        cmake/build-kokkos.sh hip     HIP, for the GPU named in EMMSP_HIP_ARCH (at first, VEGA908)
set -euo pipefail

flavour=${1:?usage: cmake/build-kokkos.sh host|hip}
deps=$(cd "$(dirname "$0")/.." && pwd)/.deps
prefix=$deps/kokkos-$flavour
sources=$deps/trilinos
log=$deps/kokkos-$flavour.log

# A finished build leaves this file, which holds the GPU that it is for.
stamp=$prefix/complete
built_for=$(cat "$stamp" 2>/dev/null || true)

case $flavour in
  host) gpu='' backend=(-DKokkos_ENABLE_OPENMP=ON) compiler=${CXX:-c++} standard=20 ;;
  hip)
    gpu=${EMMSP_HIP_ARCH:-${built_for:-VEGA908}}
    if [[ ! $gpu =~ ^VEGA90[068]$ ]]; then
      cat >&2 <<END
build-kokkos: EMMSP_HIP_ARCH is '$gpu', but the distribution's Kokkos 3.4 knows only VEGA900 (MI25),
VEGA906 (MI50, MI60) and VEGA908 (MI100). An MI200 or MI250X needs Kokkos 3.5 or later, an MI300X 4.2,
and an MI300A 4.5. Install that with Kokkos Kernels, and add its prefix to CMAKE_PREFIX_PATH.
END
      exit 2
    fi
    backend=(-DKokkos_ENABLE_HIP=ON "-DKokkos_ARCH_$gpu=ON") compiler=hipcc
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
  rm -rf "$build"
  # GCC 13's headers no longer bring in <cstdint>. The distribution patches that; the tarball does not.
  CXXFLAGS="-include cstdint ${CXXFLAGS:-}" cmake -S "$sources/$package" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_CXX_COMPILER=$compiler" "-DCMAKE_CXX_STANDARD=$standard" -DCMAKE_CXX_EXTENSIONS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_INSTALL_PREFIX=$prefix" \
    "-DCMAKE_PREFIX_PATH=$prefix" "$@" &&
    cmake --build "$build" --parallel "$(nproc)" --target install &&
    rm -rf "$build"
}

[[ -e $stamp && $built_for == "$gpu" ]] && exit 0
mkdir -p "$deps"
if [[ ! -d $sources ]]; then
  echo "Downloading the trilinos source package, which holds Kokkos."
  download_sources >"$log" 2>&1 || { echo "The download failed: see $log" >&2; exit 1; }
fi

echo "Building Kokkos and Kokkos Kernels ($flavour) into $prefix. This happens once."
rm -rf "$prefix"
if ! { install_package kokkos -DKokkos_ENABLE_SERIAL=ON "${backend[@]}" &&
  install_package kokkos-kernels -DKokkosKernels_ADD_DEFAULT_ETI=OFF; } >>"$log" 2>&1; then
  tail -n 30 "$log" >&2
  rm -rf "$prefix" # Half of it would hide any other Kokkos from CMake.
  echo "The Kokkos build failed: see $log" >&2
  exit 1
fi
echo "$gpu" >"$stamp"
