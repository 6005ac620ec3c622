// Turns the user's wishes into arguments that this release of Kokkos accepts, and starts it.
#pragma once

#include "device/runtime.hpp"

namespace emmsp::device {

/// Starts Kokkos on the calling thread. Throws Error if the device or a flag is bad.
/// KOKKOS_NUM_THREADS and KOKKOS_DEVICE_ID move from the environment into `resources`.
void initialize_kokkos(Resources& resources);

/// Makes the calling thread's OpenMP regions keep their size, which Kokkos relies on.
void fix_openmp_team_size();

}  // namespace emmsp::device
