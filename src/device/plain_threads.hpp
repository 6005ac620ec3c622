// The threads that read and write. Safe to include without Kokkos.
#pragma once

#include <functional>

#include "core/threads.hpp"

namespace emmsp::device {

/// As many as Kokkos has or would be started with, but one within a host loop. It never starts
/// Kokkos.
Threads plain_threads();

/// Runs `work`, which must not use Kokkos. A GPU takes a third of a second to start, so a build for
/// one starts Kokkos meanwhile. An error from `work` comes before one from the start.
void start_during(const std::function<void()>& work);

}  // namespace emmsp::device
