#include "device/allotment.hpp"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>
#include <vector>

#if defined(_OPENMP)
#include <omp.h>
#endif

namespace emmsp::device {
namespace {

/// The positive number that the variable starts with, or 0.
int count_in_environment(const char* name) {
  const char* text = std::getenv(name);
  int count = 0;
  if (text != nullptr) std::from_chars(text, text + std::strlen(text), count);
  return std::max(count, 0);
}

int cpus_in_affinity() {
#if defined(_OPENMP)
  // With OMP_PROC_BIND, the runtime has narrowed this thread's own mask to one place already.
  return omp_get_num_procs();
#else
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
  return static_cast<int>(std::thread::hardware_concurrency());
#endif
}

/// One cgroup's own quota, or 0. "No limit" is `max` in version 2 and -1 in version 1.
int quota_of(const std::filesystem::path& group) {
  long quota = 0;
  long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>((quota + period - 1) / period) : 0;
}

/// Slurm comes last, because mpirun starts its daemons by srun and the ranks inherit their
/// variables.
int local_rank_in_environment() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                           "MPI_LOCALRANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID"}) {
    if (std::getenv(name) != nullptr) return count_in_environment(name);
  }
  return 0;
}

}  // namespace

int cpus_in_quota(const std::filesystem::path& root) {
  int least = 0;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is `number:controllers:path`, and version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool is_version_1 = ("," + controllers + ",").find(",cpu,") != std::string::npos;
    if (!is_version_1 && !controllers.empty()) continue;
    const auto mount = root / (is_version_1 ? "sys/fs/cgroup/cpu" : "sys/fs/cgroup");
    // A group is bound by its ancestors' quotas too. A container may see only the mount's root.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const int cpus = quota_of(mount / group);
      if (cpus > 0 && (least == 0 || cpus < least)) least = cpus;
      if (group.empty()) break;
    }
  }
  return least;
}

int allotted_threads(const Sharing& sharing) {
  if (const int asked = count_in_environment("OMP_NUM_THREADS")) return asked;
  int threads = cpus_in_affinity() / sharing.cpus;
  if (const int own = count_in_environment("SLURM_CPUS_PER_TASK")) threads = std::min(threads, own);
  const auto share = [&](int cpus) {
    if (cpus > 0) threads = std::min(threads, cpus / sharing.node);
  };
  // Slurm and Torque give this node's CPUs. Grid Engine and LSF give the whole job's.
  for (const char* name : {"SLURM_CPUS_ON_NODE", "PBS_NUM_PPN", "NSLOTS", "LSB_DJOB_NUMPROC"})
    share(count_in_environment(name));
  share(cpus_in_quota("/"));
  return std::max(threads, 1);
}

void unbind_thread() {
#if defined(_OPENMP)
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cpus(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data());
    for (const int cpu : cpus) CPU_SET(cpu, &mask);
  }
  if (CPU_COUNT(&mask) > 0) sched_setaffinity(0, sizeof mask, &mask);
#endif
}

int allotted_gpu(const StartOptions& resources, int gpus) {
  const int rank = resources.sharing.node > 1 ? resources.local_rank : local_rank_in_environment();
  return resources.device.value_or(rank % gpus);
}

}  // namespace emmsp::device
