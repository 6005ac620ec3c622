// The threads that read and write. Safe to include without Kokkos.
#pragma once

#include "core/threads.hpp"

namespace emmsp::device {

/// As many as Kokkos has or would be started with, but one within a host loop. It never starts
/// Kokkos.
Threads plain_threads();

}  // namespace emmsp::device
