// The host's processor, and this process's share of it.
#pragma once

#include <string>

#include "device/runtime.hpp"

namespace emmsp::device {

std::string cpu_name();

/// EMMSP_CPU_ARCH, with the widest vector extension that it turned on.
std::string instruction_set();

/// The threads to start when the user names no number: OMP_NUM_THREADS if it is set, or else the
/// fewest that the CPU affinity, Slurm's allocation and a container's CPU quota allow, each
/// divided among the processes that share it.
int allotted_threads(const Sharing& sharing);

}  // namespace emmsp::device
