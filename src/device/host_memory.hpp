// The kinds of host memory that a GPU can reach. On a host backend both are ordinary memory.
#pragma once

#include <type_traits>

#include "device/backend.hpp"

namespace emmsp::device {

// Pinned pages stay in place, so the copy engine reads them directly. Managed pages move to
// whichever processor touches them.
#if defined(EMMSP_BACKEND_CUDA)
using PinnedMemory = Kokkos::CudaHostPinnedSpace;
using ManagedMemory = Kokkos::CudaUVMSpace;
#elif defined(EMMSP_BACKEND_HIP) && KOKKOS_VERSION < 40000
using PinnedMemory = Kokkos::Experimental::HIPHostPinnedSpace;
using ManagedMemory = Kokkos::HostSpace;  // These releases have no managed space for HIP.
#elif defined(EMMSP_BACKEND_HIP)
using PinnedMemory = Kokkos::HIPHostPinnedSpace;
using ManagedMemory = Kokkos::HIPManagedSpace;
#else
using PinnedMemory = Kokkos::HostSpace;
using ManagedMemory = Kokkos::HostSpace;
#endif

inline constexpr bool has_managed_memory = !std::is_same_v<ManagedMemory, Kokkos::HostSpace>;

}  // namespace emmsp::device
