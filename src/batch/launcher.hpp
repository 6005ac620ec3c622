// What mpirun, mpiexec and srun tell a process through its environment.
#pragma once

#include <optional>
#include <string>

namespace emmsp::batch {

struct Launcher {
  std::string name;
  int rank = 0;
  std::optional<int> size;  ///< PMIx alone does not tell it.
  int local_rank = 0;
  bool serves_mpi = true;  ///< `srun --mpi=none` does not, and MPI_Init may abort under it.
};

/// The launcher that started this process as one of several, if any did.
std::optional<Launcher> find_launcher();

}  // namespace emmsp::batch
