#include "batch/cluster/launcher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "batch/base/numbers.hpp"

namespace emmsp::batch {
namespace {

struct LauncherVariables {
  const char* name;
  const char* size;
  const char* rank;
  bool serves_mpi;
};

// Slurm comes last, because mpirun starts its daemons by srun and the ranks inherit their
// variables. SLURM_NTASKS would not do: a batch script has it too.
constexpr std::array<LauncherVariables, 3> launchers = {{
    {"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", true},
    {"a PMI launcher", "PMI_SIZE", "PMI_RANK", true},
    {"srun", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID", false},
}};

bool has_terminal() {
  const int terminal = ::open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (terminal >= 0) ::close(terminal);
  return terminal >= 0;
}

/// Whether this process was started from the shell of `srun --pty bash`. It then inherits the
/// variables of a step with several tasks, although it runs alone. SLURM_PTY_PORT is not proof
/// enough, since whatever the shell launches inherits that too.
bool is_alone_in_srun_shell() {
  // An interactive shell gives each command a new process group, which a task of srun, or a script
  // that is one, does not. The tasks of a further srun have no terminal.
  return number_in_environment("SLURM_PTY_PORT") && ::getpgrp() != ::getsid(0) && has_terminal();
}

/// Whether this process belongs to the script of a batch job. A job that was submitted from a step
/// inherits that step's variables, and Slurm renews only the job's and the task's own.
bool is_in_batch_script() {
  if (!number_in_environment("SLURM_STEP_NUM_TASKS") ||
      number_in_environment("SLURM_PROCID") != 0 ||
      environment("SLURM_GTIDS").find(',') != std::string_view::npos)
    return false;
  // This is the only task on its node, so the step that says otherwise is not its own.
  std::string_view tasks_by_node = environment("SLURM_STEP_TASKS_PER_NODE");
  int tasks_here = 0;
  take_number(tasks_by_node, tasks_here, "");
  if ((tasks_here > 1 && environment("SLURM_GTIDS") == "0") ||
      number_in_environment("SLURM_NTASKS") == 1)
    return true;
  // With a task on each node the variables agree. But slurmd runs a job's script under this name.
  std::string command;
  std::getline(std::ifstream("/proc/" + std::string(environment("SLURM_TASK_PID")) + "/cmdline"),
               command);
  return number_in_environment("SLURM_TASK_PID") &&
         command.find("/slurm_script") != std::string::npos;
}

}  // namespace

std::optional<Launcher> find_launcher() {
  const bool under_mpirun =
      number_in_environment("OMPI_COMM_WORLD_SIZE") || number_in_environment("MPI_LOCALRANKID");
  if (!under_mpirun && (is_alone_in_srun_shell() || is_in_batch_script())) return std::nullopt;
  const std::optional<int> pmix_rank = number_in_environment("PMIX_RANK");
  for (const LauncherVariables& variables : launchers) {
    const std::optional<int> size = number_in_environment(variables.size);
    if (!size) continue;
    if (*size <= 1) return std::nullopt;
    return Launcher{variables.name, number_in_environment(variables.rank).value_or(0), size,
                    variables.serves_mpi || pmix_rank || number_in_environment("PMI_RANK")};
  }
  if (pmix_rank) return Launcher{"a PMIx launcher", *pmix_rank, std::nullopt};
  return std::nullopt;
}

}  // namespace emmsp::batch
