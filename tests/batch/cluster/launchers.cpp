// What a batch takes from Slurm's and MPI's variables. slurm.sh runs it under a real Slurm.
#include "batch/cluster.hpp"

namespace emmsp::test {

TEST_CASE("an array's tasks find their shards whatever its first index and step") {
  const Cluster cluster(7);
  // Slurm gives --array=5-11:3 the step 3, and --array=5,8,11 the step 1.
  for (const std::string step : {"3", "1"}) {
    cluster.expect("rm -rf out; export SLURM_ARRAY_TASK_STEP=" + step + R"(
        export SLURM_ARRAY_TASK_MIN=5 SLURM_ARRAY_TASK_MAX=11 SLURM_ARRAY_TASK_COUNT=3
        for id in 11 5 8; do SLURM_ARRAY_TASK_ID=$id emmsp batch in.csv --out out || exit; done)");
    cluster.check_forecasts();
    CHECK(cluster.of_workers("series").size() == 3);
  }
}

TEST_CASE("an array of uneven indexes needs --shard") {
  const Cluster cluster(2);
  const std::string task =
      "env SLURM_ARRAY_TASK_{ID=1,MIN=0,MAX=5,COUNT=3,STEP=1} emmsp batch in.csv --out out";
  cluster.expect(task, 2, "give --shard");
  cluster.expect(task + " --shard 0/1");
  cluster.check_forecasts();
}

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

TEST_CASE("unbound ranks divide the CPUs that they share") {
  if (!has_mpi()) return skip("built without MPI");
  const Cluster cluster(2);
  cluster.expect("unset OMP_NUM_THREADS; emmsp batch in.csv --out out");
  const int half = std::max(cluster.of_workers("threads").at(0) / 2, 1);
  cluster.expect("unset OMP_NUM_THREADS; rm -r out; ranks 2 emmsp batch in.csv --out out");
  CHECK(cluster.of_workers("threads") == std::vector{half, half});
}

TEST_CASE("threads keep within Slurm's allocation") {
  const Cluster cluster(2);
  cluster.expect("unset OMP_NUM_THREADS; SLURM_CPUS_ON_NODE=1 emmsp batch in.csv --out out");
  CHECK(cluster.of_workers("threads") == std::vector{1});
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
