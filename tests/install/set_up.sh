#!/usr/bin/env bash
# Tests the set-up scripts and cmake/Kokkos.cmake against stand-ins for the tools and for Kokkos.
# Usage: set_up.sh CMAKE GENERATOR
set -euxo pipefail

real_cmake=$1 generator=$2
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset EMMSP_HIP_ARCH CXXFLAGS CMAKE_PREFIX_PATH Kokkos_ROOT KokkosKernels_ROOT
cp -r "$checkout/cmake" .
mkdir -p tools .deps/trilinos build/serial/bin

# stand_in FILE BODY writes a program that notes its arguments in the file `calls`.
stand_in() {
  printf '#!/bin/bash\necho "%s $*" >>%q\n%s\n' "${1##*/}" "$work/calls" "$2" >"$1"
  chmod +x "$1"
}
fails() { if "$@" 2>said; then exit 1; fi; }
stand_in tools/dpkg-query 'echo installed'
stand_in build/serial/bin/emmsp ''
PATH=$work/tools:$PATH

: "When Kokkos does not compile, quickstart builds all that is installed, on the serial packages."
# shellcheck disable=SC2016  # the stand-in expands this
stand_in tools/cmake '[[ $* == *"--preset serial"* ]]'
cmake/quickstart.sh
grep 'dpkg-query .* libtrilinos-kokkos-dev' calls
grep 'cmake --build --preset serial .* --target installable' calls
grep 'emmsp forecast' calls

: "Kokkos for HIP is built again when another GPU is named, and only then."
stand_in tools/cmake 'mkdir -p .deps/kokkos-hip'
built_for() {
  : >calls
  EMMSP_HIP_ARCH=$1 cmake/build-kokkos.sh hip >&2
  sed -n 's/.*-DKokkos_ARCH_\(\w*\)=ON.*/\1/p' calls
}
[[ $(built_for '') == VEGA908 ]]
[[ $(built_for VEGA908) == '' ]]
[[ $(built_for VEGA906) == VEGA906 ]]
[[ $(built_for '') == '' ]]
EMMSP_HIP_ARCH=AMD_GFX942 fails cmake/build-kokkos.sh hip
grep 'MI300X 4.2' said

mkdir kokkos
cat >kokkos/KokkosConfig.cmake <<'END'
set(Kokkos_DEVICES CUDA HIP)
set(Kokkos_ARCH VEGA908)
add_library(Kokkos::kokkos INTERFACE IMPORTED)
END
echo 'add_library(Kokkos::kokkoskernels INTERFACE IMPORTED)' >kokkos/KokkosKernelsConfig.cmake
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(flags LANGUAGES NONE)
include(cmake/Kokkos.cmake)
get_target_property(flags emmsp_kokkos INTERFACE_COMPILE_OPTIONS)
file(WRITE ${PROJECT_SOURCE_DIR}/flags "${flags}")
END
configure() {
  rm -rf configured
  "$real_cmake" -S . -B configured -G "$generator" -DKokkos_DIR="$work/kokkos" -DKokkosKernels_DIR="$work/kokkos" "$@"
}

: "Only nvcc gets nvcc's flag."
configure -DEMMSP_BACKEND=cuda -DKokkos_CXX_COMPILER_ID=NVIDIA
grep -e --expt-relaxed-constexpr flags
configure -DEMMSP_BACKEND=cuda -DKokkos_CXX_COMPILER_ID=Clang
fails grep -e --expt-relaxed-constexpr flags

: "A Kokkos for another GPU than the one named is refused."
EMMSP_HIP_ARCH=VEGA908 configure -DEMMSP_BACKEND=hip
EMMSP_HIP_ARCH=VEGA906 fails configure -DEMMSP_BACKEND=hip
grep 'EMMSP_HIP_ARCH is VEGA906' said

: "A portable build refuses a Kokkos that brings its own -march, and no other build does."
cat >kokkos/KokkosConfig.cmake <<'END'
set(Kokkos_DEVICES OPENMP)
add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
add_library(Kokkos::kokkos INTERFACE IMPORTED)
target_compile_options(Kokkos::kokkoscore INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-fopenmp;-march=${site}>")
target_link_libraries(Kokkos::kokkos INTERFACE Kokkos::kokkoscore)
END
fails configure -DEMMSP_BACKEND=openmp -DEMMSP_CPU_ARCH=portable -Dsite=skylake-avx512
tr -s ' \n' ' ' <said | grep 'with -march=skylake-avx512, .* set EMMSP_CPU_ARCH'
configure -DEMMSP_BACKEND=openmp -DEMMSP_CPU_ARCH=portable -Dsite=x86-64
configure -DEMMSP_BACKEND=openmp -DEMMSP_CPU_ARCH=skylake-avx512 -Dsite=skylake-avx512
