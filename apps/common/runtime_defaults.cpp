// The programs' defaults for OpenMP and CUDA, which read them from the environment. A user's own
// variables win.
#include <cstdlib>

namespace {

/// GCC's runtime reads its variables before `main`, so this runs before any other constructor.
[[gnu::constructor(101)]] void set_runtime_defaults() {
  // CUDA would open eight queues to the GPU, which is half of its start-up. One stream needs one.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);

  // By default an OpenMP thread spins for milliseconds whenever it waits. While other work holds
  // the cores, that keeps the thread that it waits for from running, and two threads take several
  // times as long as one. So the threads sleep.
  if (std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  setenv("OMP_WAIT_POLICY", "passive", 0);
  // A spin of some tens of microseconds still bridges the gap between two kernels.
  setenv("GOMP_SPINCOUNT", "1000", 0);
}

}  // namespace
