// Starts Kokkos as late as possible, lets any thread use it, and describes where it runs. Safe to
// include without Kokkos.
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

struct StartOptions {
  int threads = 0;  ///< 0 follows OMP_NUM_THREADS, the allocation and the CPU affinity.
  /// Among the visible GPUs. By default, the local rank modulo their count.
  std::optional<int> device;
  /// This process's place among the `sharing.node` on its node. If it knows of no others, the
  /// launcher's environment variables say instead.
  int local_rank = 0;
  Sharing sharing;
  std::vector<std::string> kokkos_flags;  ///< Each `--kokkos-*` argument, as typed.
};

/// Says what Kokkos is to be started with. It has no effect once Kokkos runs, except that a forked
/// process may ask for fewer threads before its first call.
void configure(const StartOptions& resources);

/// Runs `work` where Kokkos may be used, and rethrows what it throws. Everything that launches a
/// kernel, or makes or frees a View, belongs inside. Any thread may call this, also from an OpenMP
/// region or after a fork; calls take turns, and may nest. `work` may run on another thread, so it
/// must not call a user's callback.
///
/// Starts Kokkos first, unless the host program has. Throws Error if the device or a flag is bad.
void with_kokkos(const std::function<void()>& work);

/// For a program that uses Kokkos from one thread only. `with_kokkos` then stays on that thread,
/// and the program may use Kokkos outside it. Call this before Kokkos starts.
void keep_kokkos_on_this_thread();

/// Starts Kokkos now, as `with_kokkos` would.
void start();

bool is_running();

/// How many times a CPU's share of series to forecast in one call. Each call takes a GPU's memory
/// anew, which lasts as long as thousands of forecasts do. It does not start Kokkos.
std::size_t slice_scale();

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
/// `work` must not call this function or `with_kokkos`.
void for_each_on_host(const char* label, std::size_t count,
                      const std::function<void(std::size_t)>& work);

}  // namespace emmsp::device
