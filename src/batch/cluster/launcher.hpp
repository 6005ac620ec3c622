// What mpirun, mpiexec and srun tell a process through its environment.
#pragma once

#include <optional>
#include <string>

namespace emmsp::batch {

struct Launcher {
  std::string name;
  int rank = 0;
  std::optional<int> size;  ///< The number of processes, which PMIx's variables do not give.
  bool serves_mpi = true;   ///< False under `srun --mpi=none`, where MPI_Init may abort.
};

/// The launcher that started this process as one of several, if any did.
std::optional<Launcher> find_launcher();

}  // namespace emmsp::batch
