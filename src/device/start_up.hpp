// Turns the user's wishes into arguments that this release of Kokkos accepts, and starts it.
#pragma once

#include "device/runtime.hpp"

namespace emmsp::device {

/// Starts Kokkos on the calling thread. Throws Error if the device or a flag is bad.
/// KOKKOS_NUM_THREADS and KOKKOS_DEVICE_ID move from the environment into `resources`.
void initialize_kokkos(StartOptions& resources);

/// The most threads that initialize_kokkos() would start.
int threads_to_start(StartOptions resources);

/// In a forked child, lets the calling thread use the Kokkos that the parent started. It must be a
/// new thread, which OpenMP gives a new pool. Throws Error on a GPU.
void adopt_kokkos_after_fork(int threads);

}  // namespace emmsp::device
