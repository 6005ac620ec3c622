// Which of a node's CPUs and GPUs a rank takes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "batch/cluster/launcher.hpp"
#include "device/runtime.hpp"

namespace emmsp::batch {

class Ranks;

/// Where a rank runs.
struct RankAffinity {
  std::string host;
  std::vector<int> cpus;  ///< The CPUs that it may run on, ascending.
};

std::string host_name();

/// Sets the local rank of `rank`, and how many ranks it shares its node and its CPUs with.
void find_neighbours(std::span<const RankAffinity> places, int rank,
                     device::StartOptions& resources);

/// Starts Kokkos on this rank's share of its node. All ranks call it.
void start_device(Ranks& ranks, device::StartOptions resources);

}  // namespace emmsp::batch
