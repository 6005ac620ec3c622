// Job arrays: which shard a scheduler's environment variables assign to this task.
#pragma once

#include "batch/base/shard.hpp"

namespace emmsp::batch {

/// This task's shard in a Slurm, LSF or Grid Engine array, or the whole batch outside an array.
/// Throws Error in an array whose extent is unknown, as under PBS, since every task would
/// otherwise do the whole batch.
Shard array_shard();

}  // namespace emmsp::batch
