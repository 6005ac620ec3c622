// What a batch takes from Slurm's and MPI's variables. slurm.sh runs it under a real Slurm.
#include "batch/cluster.hpp"

namespace emmsp::test {

TEST_CASE("a launcher that the MPI does not match is refused") {
  const Cluster cluster(2);
  for (const std::string launcher :
       {"SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0", "PMI_SIZE=2 PMI_RANK=1"}) {
    cluster.expect(launcher + " emmsp batch in.csv --out out", 2, "started several copies");
  }
  cluster.expect("SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 emmsp batch in.csv --out out --shard 0/2",
                 2, "its own --shard");
  CHECK_FALSE(cluster.holds("out"));

  cluster.expect(R"(for i in 0 1; do
      SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=$i emmsp batch in.csv --out out --shard $i/2 || exit; done)");
  cluster.check_forecasts();
}

TEST_CASE("a batch script is no launcher, however many tasks its job has") {
  const Cluster cluster(2);
  cluster.expect("SLURM_NTASKS=4 SLURM_PROCID=0 emmsp batch in.csv --out out");
  cluster.check_forecasts();
}

TEST_CASE("a job that was submitted from a step is not that step") {
  const Cluster cluster(2);
  const std::string step =
      "export SLURM_PTY_PORT=1 SLURM_STEP_NUM_TASKS=4 SLURM_NTASKS=4 SLURM_PROCID=0; rm -rf out; ";
  const std::string batch = " emmsp batch in.csv --out out";
  for (const std::string mpi_plugin : {"", " PMIX_RANK=0", " PMI_SIZE=4 PMI_RANK=0"}) {
    cluster.expect((step + "SLURM_GTIDS=0 SLURM_STEP_TASKS_PER_NODE=4").append(mpi_plugin + batch));
    cluster.check_forecasts();
  }
  cluster.expect(step + "SLURM_GTIDS=0,1,2,3 SLURM_STEP_TASKS_PER_NODE=4" + batch, 2,
                 "several copies");
  const std::string script =
      "SLURM_TASK_PID=$$ SLURM_GTIDS=0 SLURM_STEP_TASKS_PER_NODE='1(x4)'" + batch + "; exit";
  cluster.write("slurm_script", script);
  cluster.write("task.sh", script);
  cluster.expect(step + "bash ./slurm_script");
  cluster.expect(step + "bash ./task.sh", 2, "several copies");
}

TEST_CASE("a command typed into srun's shell is alone, and those that it launches are not") {
  const Cluster cluster(2);
  if (cluster.run("command -v script").status != 0) return skip("no script program");
  const auto on_terminal = [&](const std::string& command, int status) {
    cluster.write("task.sh", "export SLURM_PTY_PORT=1 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0\n" +
                                 command + "\nexit $?");
    cluster.expect("rm -rf out; script -qec 'exec bash task.sh' /dev/null", status);
  };
  const std::string typed = "set -m; ";  // An interactive shell has job control.
  const std::string batch = "emmsp batch in.csv --out out";
  for (const std::string mpi_plugin : {"", "PMIX_RANK=0 ", "PMI_SIZE=4 PMI_RANK=0 "}) {
    on_terminal((typed + mpi_plugin).append(batch), 0);
    cluster.check_forecasts();
  }
  on_terminal("exec " + batch, 2);                          // srun --pty emmsp
  on_terminal(batch, 2);                                    // srun --pty script.sh
  on_terminal(typed + "setsid -w timeout 60 " + batch, 2);  // A further srun gives no terminal.
  if (has_mpi()) {
    on_terminal(typed +
                    ". $EMMSP_CHECKOUT/tests/batch/prelude.sh; MPIEXEC='" EMMSP_MPIEXEC
                    "'; export SLURM_PTY_PORT=1; ranks 2 " +
                    batch,
                0);
    CHECK(cluster.of_workers("series").size() == 2);
  }
}

TEST_CASE("SIGUSR1 stops ranks whose MPI sets a handler of its own") {
  if (!has_mpi()) return skip("built without MPI");
  const Cluster cluster;
  cluster.expect("series 5000 >in.csv");
  // ASan would refuse to run behind a preloaded library.
  const std::string batch =
      "ranks 2 env ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0 "
      "LD_PRELOAD='" +
      (build_folder() / "tests/bin/mpich_signals.so").string() + "' emmsp batch in.csv --out out";
  cluster.expect("SIGNAL_DURING_MPI_INIT=1 " + batch + "; [ $? != 0 ]", 0, "stopped by SIGUSR1");
  CHECK_FALSE(cluster.holds("out"));
  cluster.expect(batch + " & await_bytes 5000; kill -USR1 $(tail -n 2 pids); ! wait $!", 0,
                 "stopped by SIGUSR1");
  CHECK_FALSE(cluster.holds("out/forecasts.csv"));
}

TEST_CASE("unbound ranks divide the CPUs that they share") {
  if (!has_mpi()) return skip("built without MPI");
  const Cluster cluster(2);
  cluster.expect("unset OMP_NUM_THREADS; emmsp batch in.csv --out out");
  const int half = std::max(cluster.of_workers("threads").at(0) / 2, 1);
  cluster.expect("unset OMP_NUM_THREADS; rm -r out; ranks 2 emmsp batch in.csv --out out");
  CHECK(cluster.of_workers("threads") == std::vector{half, half});
}

TEST_CASE("threads keep within each scheduler's allocation") {
  const Cluster cluster(2);
  for (const std::string name :
       {"SLURM_CPUS_ON_NODE", "NSLOTS", "LSB_DJOB_NUMPROC", "PBS_NUM_PPN"}) {
    cluster.expect("unset OMP_NUM_THREADS; rm -rf out; " + name +
                   "=1 emmsp batch in.csv --out out");
    CHECK(cluster.of_workers("threads") == std::vector{1});
  }
}

TEST_CASE("a rank that fails at the start ends the others, and is the only one to speak") {
  if (!has_mpi()) return skip("built without MPI");
  const Cluster cluster(2);
  const auto with_flag_on_one_rank = [&](const std::string& flag, const std::string& words) {
    const std::string err = cluster
                                .expect("ranks 2 sh -c 'mkdir once 2>/dev/null && set -- " + flag +
                                            "; exec emmsp batch in.csv --out out \"$@\"'; "
                                            "status=$?; rmdir once; exit $status",
                                        2, words)
                                .err;
    CHECK(err.find("emmsp: error") == err.rfind("emmsp: error"));
  };
  with_flag_on_one_rank("--device 999", "device");
  with_flag_on_one_rank("-H 3", "different arguments");
  with_flag_on_one_rank("expected.csv", "different arguments");
  CHECK_FALSE(cluster.holds("out"));
}

}  // namespace emmsp::test
