// The kinds of host memory that a GPU can reach. On a host backend both are ordinary memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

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

/// Uninitialised memory that starts on a page boundary, as the driver's own allocations do. A
/// View's data otherwise starts just after its header, and copies to a GPU are slower from there.
template <class T, class MemorySpace>
Kokkos::View<T*, MemorySpace> page_aligned(const std::string& label, std::size_t size) {
  constexpr std::size_t page = 4096;
  const Kokkos::View<T*, MemorySpace> padded(Kokkos::view_alloc(Kokkos::WithoutInitializing, label),
                                             size + page / sizeof(T));
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(padded.data()) % page / sizeof(T);
  return Kokkos::subview(padded, std::make_pair(skipped, skipped + size));
}

}  // namespace emmsp::device
