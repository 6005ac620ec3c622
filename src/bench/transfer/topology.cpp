#include "bench/transfer/topology.hpp"

#if defined(EMMSP_HAS_HWLOC)
#include <hwloc.h>

#include <algorithm>
#include <memory>

namespace emmsp::bench {
namespace {

using Machine = std::shared_ptr<hwloc_topology>;
using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

Bitmap new_bitmap() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

Machine load_machine(bool with_pci) {
  hwloc_topology_t raw = nullptr;
  if (hwloc_topology_init(&raw) != 0) return nullptr;
  const Machine machine(raw, hwloc_topology_destroy);
  if (with_pci)
    hwloc_topology_set_type_filter(raw, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
  return hwloc_topology_load(raw) == 0 ? machine : nullptr;
}

/// Puts back the thread's CPUs and memory policy when it goes out of scope.
class SavedBinding {
 public:
  explicit SavedBinding(hwloc_topology_t machine)
      : machine_(machine),
        saved_(hwloc_get_cpubind(machine, cpus_.get(), HWLOC_CPUBIND_THREAD) == 0 &&
               hwloc_get_membind(machine, nodes_.get(), &policy_, memory_flags) == 0) {}
  SavedBinding(const SavedBinding&) = delete;
  SavedBinding& operator=(const SavedBinding&) = delete;

  ~SavedBinding() {
    if (!saved_) return;
    hwloc_set_cpubind(machine_, cpus_.get(), HWLOC_CPUBIND_THREAD);
    hwloc_set_membind(machine_, nodes_.get(), policy_, memory_flags);
  }

  bool change(hwloc_obj_t cpu_node, hwloc_obj_t memory_node) {
    return saved_ && hwloc_set_cpubind(machine_, cpu_node->cpuset, HWLOC_CPUBIND_THREAD) == 0 &&
           hwloc_set_membind(machine_, memory_node->nodeset, HWLOC_MEMBIND_BIND,
                             memory_flags | HWLOC_MEMBIND_STRICT) == 0;
  }

 private:
  static constexpr int memory_flags = HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET;

  hwloc_topology_t machine_;
  Bitmap cpus_ = new_bitmap();
  Bitmap nodes_ = new_bitmap();
  hwloc_membind_policy_t policy_ = HWLOC_MEMBIND_DEFAULT;
  bool saved_;
};

bool run_bound(hwloc_topology_t machine, int cpu_node, int memory_node,
               const std::function<void()>& work) {
  // On a described machine hwloc's binding calls succeed and do nothing.
  if (hwloc_topology_is_thissystem(machine) == 0) return false;
  SavedBinding binding(machine);
  if (!binding.change(hwloc_get_numanode_obj_by_os_index(machine, cpu_node),
                      hwloc_get_numanode_obj_by_os_index(machine, memory_node))) {
    return false;
  }
  work();
  return true;
}

}  // namespace

std::optional<Topology> discover_topology(const std::string& gpu_pci_address) {
  const Machine machine = load_machine(!gpu_pci_address.empty());
  if (!machine) return std::nullopt;
  hwloc_obj_t gpu = hwloc_get_pcidev_by_busidstring(machine.get(), gpu_pci_address.c_str());
  hwloc_obj_t near_gpu = gpu ? hwloc_get_non_io_ancestor_obj(machine.get(), gpu) : nullptr;

  Topology topology;
  std::vector<int> near_nodes;
  const Bitmap claimed = new_bitmap();
  for (hwloc_obj_t node = nullptr;
       (node = hwloc_get_next_obj_by_type(machine.get(), HWLOC_OBJ_NUMANODE, node)) != nullptr;) {
    const int number = static_cast<int>(node->os_index);
    topology.memory_nodes.push_back(number);
    // hwloc gives a node without CPUs those of its neighbour, which comes before it.
    if (hwloc_bitmap_isincluded(node->cpuset, claimed.get()) != 0) continue;
    hwloc_bitmap_or(claimed.get(), claimed.get(), node->cpuset);
    topology.cpu_nodes.push_back(number);
    if (near_gpu && hwloc_bitmap_isset(near_gpu->nodeset, number) != 0)
      near_nodes.push_back(number);
  }
  if (!near_nodes.empty() && (near_nodes.size() == 1 || near_nodes != topology.cpu_nodes)) {
    topology.gpu_node = near_nodes.front();
  }
  std::sort(topology.cpu_nodes.begin(), topology.cpu_nodes.end());
  std::sort(topology.memory_nodes.begin(), topology.memory_nodes.end());
  topology.run_bound = [machine](int cpu_node, int memory_node, const std::function<void()>& work) {
    return run_bound(machine.get(), cpu_node, memory_node, work);
  };
  return topology;
}

}  // namespace emmsp::bench

#else

std::optional<emmsp::bench::Topology> emmsp::bench::discover_topology(
    const std::string& /*gpu_pci_address*/) {
  return std::nullopt;
}

#endif
