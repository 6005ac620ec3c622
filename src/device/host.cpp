#include "device/host.hpp"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>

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

/// The CPUs' worth of time that a cgroup allows, or 0 with no quota.
int cpus_in_quota() {
  long quota = 0;
  long period = 0;
  std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period;
  return quota > 0 && period > 0 ? static_cast<int>((quota + period - 1) / period) : 0;
}

}  // namespace

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown CPU";
}

std::string instruction_set() {
#if defined(__AVX512F__)
  return EMMSP_CPU_ARCH " (AVX-512)";
#elif defined(__AVX2__)
  return EMMSP_CPU_ARCH " (AVX2)";
#elif defined(__SSE2__)
  return EMMSP_CPU_ARCH " (SSE2)";
#elif defined(__ARM_NEON)
  return EMMSP_CPU_ARCH " (NEON)";
#else
  return EMMSP_CPU_ARCH;
#endif
}

int allotted_threads(const Sharing& sharing) {
  if (const int asked = count_in_environment("OMP_NUM_THREADS")) return asked;
  int threads = cpus_in_affinity() / sharing.cpus;
  if (const int own = count_in_environment("SLURM_CPUS_PER_TASK")) threads = std::min(threads, own);
  for (const int shared : {count_in_environment("SLURM_CPUS_ON_NODE"), cpus_in_quota()}) {
    if (shared > 0) threads = std::min(threads, shared / sharing.node);
  }
  return std::max(threads, 1);
}

}  // namespace emmsp::device
