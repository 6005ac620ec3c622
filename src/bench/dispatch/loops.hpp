// One loop, y = 3x² + 2x + 1, dispatched in several ways.
#pragma once

#include "bench/harness/timed_work.hpp"

namespace emmsp::bench {

enum class LoopStyle {
  serial,         ///< A plain loop on one host thread.
  openmp,         ///< A hand-written `omp parallel for` on the host's threads.
  range,          ///< RangePolicy.
  team_chunks,    ///< TeamPolicy; a team loops over a chunk of the items.
  team_per_item,  ///< TeamPolicy as on a GPU: each thread takes a single item.
};

/// Whether this build was compiled with OpenMP.
bool has_openmp_loop();

TimedWork loop_trial(LoopStyle loop, int items);

}  // namespace emmsp::bench
