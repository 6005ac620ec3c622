// How the tasks of each scheduler's job arrays find their shards.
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

TEST_CASE("the tasks of LSF and Grid Engine arrays find their shards") {
  const Cluster cluster(7);
  // Each of these arrays has the indexes 5, 8 and 11.
  for (const std::string task :
       {"LSB_JOBNAME='a[5-11:3]' LSB_JOBINDEX=$i", "LSB_JOBNAME='a-1[5-12:3]%2' LSB_JOBINDEX=$i",
        "SGE_TASK_FIRST=5 SGE_TASK_LAST=13 SGE_TASK_STEPSIZE=3 SGE_TASK_ID=$i"}) {
    cluster.expect("rm -rf out; for i in 11 5 8; do " + task +
                   " emmsp batch in.csv --out out || exit; done");
    cluster.check_forecasts();
    CHECK(cluster.of_workers("series").size() == 3);
    CHECK(cluster.series_in_journals() == 7);
  }
  cluster.expect("LSB_JOBNAME='a[1-16]' LSB_JOBINDEX=2 emmsp batch in.csv --out other", 0,
                 "shard 1/16 is done");
}

TEST_CASE("a task of an array of unknown extent is refused, with a --shard that works") {
  const Cluster cluster(20);
  const std::string batch = " emmsp batch in.csv --out out";
  for (const std::string task :
       {"PBS_ARRAY_INDEX=0", "PBS_ARRAYID=3", "LSB_JOBINDEX=2 LSB_JOBNAME='a[2]'",
        "LSB_JOBINDEX=2 LSB_JOBNAME='a[1-4,9]'", "LSB_JOBINDEX=2 LSB_JOBINDEX_END=4"}) {
    cluster.expect(task + batch, 2, "--shard $((" + split(task, '=')[0] + " - 1))/16.");
  }
  CHECK_FALSE(cluster.holds("out"));
  cluster.expect("for PBS_ARRAY_INDEX in {1..16}; do export PBS_ARRAY_INDEX;" + batch +
                 " --shard $((PBS_ARRAY_INDEX - 1))/16 || exit; done");
  cluster.check_forecasts();
  CHECK(cluster.series_in_journals() == 20);
}

TEST_CASE("a job that is not an array does the whole batch") {
  const Cluster cluster(2);
  cluster.expect(
      "LSB_JOBINDEX=0 SGE_TASK_ID=undefined PBS_JOBID=7.server emmsp batch in.csv --out out");
  cluster.check_forecasts();
}

}  // namespace emmsp::test
