// The machine's NUMA nodes, through hwloc.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace emmsp::bench {

/// Nodes have the numbers that numactl uses.
struct Topology {
  std::vector<int> cpu_nodes;     ///< Those with a CPU that this process may use.
  std::vector<int> memory_nodes;  ///< Those whose memory it may use.
  std::optional<int> gpu_node;    ///< The nearest to the GPU, if one is nearer than the others.

  /// Calls `work` with this thread on the first node and its new pages on the second, and then
  /// lifts both bindings. False, without calling it, if the system refuses.
  std::function<bool(int cpu_node, int memory_node, const std::function<void()>& work)> run_bound;
};

/// Nothing if emmsp was built without hwloc, or hwloc cannot read this machine. hwloc's variables
/// HWLOC_SYNTHETIC and HWLOC_XMLFILE describe another one.
std::optional<Topology> discover_topology(const std::string& gpu_pci_address);

}  // namespace emmsp::bench
