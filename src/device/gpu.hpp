// What Kokkos cannot say about GPUs, or cannot say before it has started.
#pragma once

#include <cstddef>
#include <string>

namespace emmsp::device {

/// How many GPUs this process can see. 0 on a host backend.
int gpu_count();

/// The GPU in use. Empty on a host backend.
std::string gpu_name();

/// How many multiprocessors the GPU in use has. 1 on a host backend.
int gpu_multiprocessors();

/// The PCI address of the GPU in use, as in 0000:3b:00.0. Empty if unknown.
std::string gpu_pci_address();

/// The free memory of the GPU in use. 0 on a host backend.
std::size_t gpu_free_bytes();

}  // namespace emmsp::device
