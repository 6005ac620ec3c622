// The execution space that EMMSP_BACKEND names, and what differs between Kokkos releases.
#pragma once

#include <Kokkos_Core.hpp>

#include "device/occupancy.hpp"

namespace emmsp::device {

#if defined(EMMSP_BACKEND_CUDA)
using Space = Kokkos::Cuda;
inline constexpr const char* backend_name = "CUDA";
#elif defined(EMMSP_BACKEND_HIP) && KOKKOS_VERSION < 40000
using Space = Kokkos::Experimental::HIP;
inline constexpr const char* backend_name = "HIP";
#elif defined(EMMSP_BACKEND_HIP)
using Space = Kokkos::HIP;
inline constexpr const char* backend_name = "HIP";
#elif defined(EMMSP_BACKEND_OPENMP)
using Space = Kokkos::OpenMP;
inline constexpr const char* backend_name = "OpenMP";
#else
using Space = Kokkos::Serial;
inline constexpr const char* backend_name = "Serial";
#endif

#if defined(EMMSP_BACKEND_SERIAL)
using HostThreads = Kokkos::Serial;
#else
using HostThreads = Kokkos::DefaultHostExecutionSpace;
#endif

#if defined(EMMSP_BACKEND_CUDA) || defined(EMMSP_BACKEND_HIP)
inline constexpr bool is_gpu = true;
#else
inline constexpr bool is_gpu = false;
#endif

/// The family of the GPU that Kokkos was built for. A CPU build has no use for it.
#if defined(EMMSP_BACKEND_HIP)
inline constexpr Multiprocessor multiprocessor = amd;
#elif defined(KOKKOS_ARCH_HOPPER)
inline constexpr Multiprocessor multiprocessor = nvidia_hopper;
#elif defined(KOKKOS_ARCH_AMPERE) || defined(KOKKOS_ARCH_ADA89) || defined(KOKKOS_ARCH_BLACKWELL)
inline constexpr Multiprocessor multiprocessor = nvidia_from_ampere;
#else
inline constexpr Multiprocessor multiprocessor = nvidia_before_ampere;
#endif

/// Whether Kokkos ends a GPU team's reduction with a barrier. Without one, the next reduction could
/// overwrite the result before every thread has read it.
inline constexpr bool reduction_ends_with_barrier = KOKKOS_VERSION >= 40600;

#if KOKKOS_VERSION < 30700
inline constexpr const char* threads_flag = "--kokkos-threads";
inline constexpr const char* tools_flag = "--kokkos-tools-library";
#else
inline constexpr const char* threads_flag = "--kokkos-num-threads";
inline constexpr const char* tools_flag = "--kokkos-tools-libs";
#endif

}  // namespace emmsp::device

// Unrolls the loop that follows, so that the arrays it indexes stay in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define EMMSP_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define EMMSP_UNROLL
#else
#define EMMSP_UNROLL _Pragma("GCC unroll 32")
#endif

#if defined(__CUDA_ARCH__)
#define EMMSP_UNROLL_TWICE_ON_GPU _Pragma("unroll 2")
#else
#define EMMSP_UNROLL_TWICE_ON_GPU
#endif
