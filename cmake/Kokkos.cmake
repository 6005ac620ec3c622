# Finds Kokkos and Kokkos Kernels, checks that they have EMMSP_BACKEND, and offers them as the
# targets emmsp_kokkos and emmsp_kokkos_kernels.

include(${CMAKE_CURRENT_LIST_DIR}/ProcessorFlags.cmake)

set(remedy_serial "Run cmake/build-kokkos.sh host")
set(remedy_openmp "${remedy_serial}")
set(remedy_hip "Install hipcc and libamdhip64-dev, then run cmake/build-kokkos.sh hip")
set(remedy_cuda "Install Kokkos and Kokkos Kernels 4 or later with Kokkos_ENABLE_CUDA=ON")
if(NOT DEFINED remedy_${EMMSP_BACKEND})
  message(FATAL_ERROR "EMMSP_BACKEND is '${EMMSP_BACKEND}'. Choose serial, openmp, cuda or hip.")
endif()
string(TOUPPER ${EMMSP_BACKEND} backend)

# A Kokkos that the user names comes first, then the one cmake/build-kokkos.sh made.
if(EMMSP_BACKEND STREQUAL hip)
  set(own_prefix ${PROJECT_SOURCE_DIR}/.deps/kokkos-hip)
elseif(NOT EMMSP_BACKEND STREQUAL cuda)
  set(own_prefix ${PROJECT_SOURCE_DIR}/.deps/kokkos-host)
endif()

function(emmsp_refuse_kokkos problem)
  # Forget this Kokkos, so that the next configure looks again.
  unset(Kokkos_DIR CACHE)
  unset(KokkosKernels_DIR CACHE)
  message(FATAL_ERROR
    "${problem}\n${remedy_${EMMSP_BACKEND}}, or add the prefix of a Kokkos and Kokkos Kernels "
    "with the ${backend} backend to CMAKE_PREFIX_PATH.")
endfunction()

if(EMMSP_BUILD_KOKKOS AND EMMSP_BACKEND MATCHES "^(serial|openmp)$")
  add_subdirectory(cmake/own-kokkos)
endif()

find_package(Kokkos QUIET HINTS ${own_prefix})
if(NOT Kokkos_FOUND)
  emmsp_refuse_kokkos("Kokkos was not found.")
endif()
if(NOT backend IN_LIST Kokkos_DEVICES)
  emmsp_refuse_kokkos("The Kokkos in ${Kokkos_DIR} has no ${backend} backend, only: ${Kokkos_DEVICES}.")
endif()
if(EMMSP_BACKEND STREQUAL hip AND NOT "$ENV{EMMSP_HIP_ARCH}" STREQUAL ""
   AND NOT "$ENV{EMMSP_HIP_ARCH}" IN_LIST Kokkos_ARCH)
  emmsp_refuse_kokkos(
    "EMMSP_HIP_ARCH is $ENV{EMMSP_HIP_ARCH}, but the Kokkos in ${Kokkos_DIR} is for ${Kokkos_ARCH}.")
endif()
if(EMMSP_CPU_ARCH STREQUAL portable AND EMMSP_BACKEND MATCHES "^(serial|openmp)$")
  emmsp_processor_flags(Kokkos::kokkos flags)
  if(flags)
    list(JOIN flags " " flags)
    set(found_in ${Kokkos_DIR})
    unset(Kokkos_DIR CACHE)
    message(FATAL_ERROR
      "EMMSP_CPU_ARCH is portable, but the Kokkos in ${found_in} compiles everything with ${flags}, "
      "so the programs would crash on older processors.\nRun cmake/build-kokkos.sh host and take this "
      "Kokkos off CMAKE_PREFIX_PATH, or name one that was built without a Kokkos_ARCH for the CPU. "
      "To build for its processor alone, set EMMSP_CPU_ARCH to that -march value, or to native.")
  endif()
endif()
find_package(KokkosKernels QUIET HINTS ${own_prefix})
if(NOT KokkosKernels_FOUND)
  emmsp_refuse_kokkos("Kokkos Kernels was not found.")
endif()
message(STATUS "Kokkos for ${EMMSP_BACKEND}: ${Kokkos_DIR}")

add_library(emmsp_kokkos INTERFACE)
add_library(emmsp_kokkos_kernels INTERFACE)
target_link_libraries(emmsp_kokkos INTERFACE Kokkos::kokkos)
if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(emmsp_kokkos_kernels INTERFACE Kokkos::kokkoskernels)
else()
  # Debian 12's binary packages export a wrong include path, and Kernels under another name. The
  # batched solvers are header-only, so that library and the BLAS it links are not needed.
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
  target_include_directories(emmsp_kokkos_kernels SYSTEM INTERFACE ${KokkosKernels_INCLUDE_DIRS})
endif()
target_compile_definitions(emmsp_kokkos INTERFACE EMMSP_BACKEND_${backend})
# Tuned for Intel, compilers fill only half of an AVX-512 register. A kernel that goes on with the
# whole register then waits for the halves to pass through memory.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND EMMSP_BACKEND MATCHES "^(serial|openmp)$")
  set(emmsp_whole_vectors -mprefer-vector-width=512)
endif()
# Without fused multiply-adds the kernels run at half the speed.
target_compile_options(emmsp_kokkos INTERFACE -ffp-contract=fast -fno-math-errno -Wno-psabi ${emmsp_whole_vectors})
if(Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA)
  # Clang's CUDA needs no flag to call constexpr functions from a kernel, and does not know this one.
  target_compile_options(emmsp_kokkos INTERFACE --expt-relaxed-constexpr)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC's tuning for AMD Zen would leave some sums unfused, and one routine would round two ways.
  target_compile_options(emmsp_kokkos INTERFACE --param=avoid-fma-max-bits=0)
endif()
