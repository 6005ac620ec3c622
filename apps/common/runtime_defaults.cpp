// The programs' defaults for malloc, OpenMP and CUDA. The last two read theirs from the
// environment, where a user's own variables win.
#include <malloc.h>

#include <cstdlib>

#include "core/large_pages.hpp"

namespace {

/// One forecast would spend an eighth of its time in page faults. So the heap starts with room for
/// it in large pages, which cost nothing until they are touched, and keeps what is freed there.
void prepare_heap() {
  constexpr int first_bytes = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, first_bytes + 4096);
  mallopt(M_TRIM_THRESHOLD, 2 * first_bytes);
  void* block = std::malloc(first_bytes);
  emmsp::prefer_large_pages(block, first_bytes);
  std::free(block);
}

/// GCC's runtime reads its variables before `main`, so this runs before any other constructor.
[[gnu::constructor(101)]] void set_runtime_defaults() {
  prepare_heap();

  // CUDA would open eight queues to the GPU, which slows its start-up. One stream needs only one.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);

  // By default an OpenMP thread spins for milliseconds whenever it waits. While other work holds
  // the cores, that keeps the thread that it waits for from running, and two threads take several
  // times as long as one. So the threads sleep.
  if (std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  setenv("OMP_WAIT_POLICY", "passive", 0);
  // A spin of a few tenths of a millisecond still bridges the gap between two kernels.
  setenv("GOMP_SPINCOUNT", "10000", 0);
}

}  // namespace
