// This process's share of its node: how many threads it starts, and which GPU it takes.
#pragma once

#include <filesystem>

#include "device/runtime.hpp"

namespace emmsp::device {

/// The threads to start when the user names no number: OMP_NUM_THREADS if it is set, or else the
/// fewest that the CPU affinity, a scheduler's allocation and a container's CPU quota allow, each
/// divided among the processes that share it.
int allotted_threads(const Sharing& sharing);

/// With OMP_PROC_BIND, a new thread inherits its parent's one place. This lets it use them all.
void unbind_thread();

/// The CPUs' worth of time that this process's cgroups allow, rounded up, or 0 with no quota.
/// `root` holds proc/ and sys/.
int cpus_in_quota(const std::filesystem::path& root);

/// The GPU that the user named, or else this process's local rank modulo `gpus`.
int allotted_gpu(const StartOptions& resources, int gpus);

}  // namespace emmsp::device
