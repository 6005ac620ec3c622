// Starts Kokkos, as late as possible, and describes where it runs. Safe to include without Kokkos.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace emmsp::device {

/// How many of the job's processes, this one included, have a claim on what it may use.
struct Sharing {
  int node = 1;
  int cpus = 1;  ///< On those in its affinity mask.
};

struct Resources {
  int threads = 0;  ///< 0 follows OMP_NUM_THREADS, the allocation and the CPU affinity.
  /// Among the visible GPUs. By default, local_rank modulo their count.
  std::optional<int> device;
  int local_rank = 0;  ///< This process's place among the job's processes on its node.
  Sharing sharing;
  std::vector<std::string> kokkos_flags;  ///< Each `--kokkos-*` argument, as typed.
};

/// Says what `start` is to use. It has no effect once Kokkos runs.
void configure(const Resources& resources);

/// Starts Kokkos unless it runs already, in which case the host program keeps its ownership.
/// Throws Error if the device or a flag is bad.
void start();

bool is_running();

struct Description {
  std::string version;  ///< Of emmsp.
  std::string kokkos_version;
  std::string backend;  ///< Serial, OpenMP, CUDA or HIP.
  std::string device;   ///< The GPU's name, or the CPU's on a host backend.
  std::string cpu;
  std::string instruction_set;
  int threads = 1;  ///< On the host.
  std::size_t scratch_bytes = 0;
  bool is_gpu = false;
};

/// Starts Kokkos.
Description describe();

/// Calls `work(i)` for each i in [0, count) on the host's threads, and rethrows the exception of
/// the lowest i that threw. `label` names the loop to Kokkos Tools. Starts Kokkos if count > 1.
/// `work` must not run a kernel or call this function.
void for_each_on_host(const char* label, std::size_t count,
                      const std::function<void(std::size_t)>& work);

}  // namespace emmsp::device
