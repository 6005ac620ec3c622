// Preloaded into the ranks, this makes any MPI take over SIGUSR1 as MPICH does. It wraps two calls
// through MPI's profiling interface.
#include <mpi.h>

#include <csignal>
#include <cstdlib>

namespace {

void take_signal() {
  std::signal(SIGUSR1, [](int) {});
}

}  // namespace

extern "C" int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const int result = PMPI_Init_thread(argc, argv, required, provided);
  take_signal();
  if (std::getenv("SIGNAL_DURING_MPI_INIT") != nullptr) std::raise(SIGUSR1);
  return result;
}

extern "C" int MPI_Finalize() {
  take_signal();
  return PMPI_Finalize();
}
