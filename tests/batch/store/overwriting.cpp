// --overwrite: the old results stay until the new ones are whole, and only a batch's own files go.
#include <csignal>

#include "batch/cluster.hpp"

namespace emmsp::test {
namespace {

const std::string old_batch = "emmsp batch in.csv --out out -H 1";
const std::string new_batch = "emmsp batch in.csv --out out --overwrite";
const std::string whole_folder = "failures.csv forecasts.csv journal manifest.json\n";

/// Runs the command that follows with killer.cpp.
std::string signalled_at(int step, int signal = SIGKILL) {
  return "ASAN_OPTIONS+=:verify_asan_link_order=0 KILL_WITH=" + std::to_string(signal) +
         " KILL_AT_STEP=" + std::to_string(step) +
         " LD_PRELOAD=" + (build_folder() / "tests/bin/killer.so").string() + " ";
}

std::string listing(const Cluster& cluster) { return cluster.expect("ls -A out | xargs").out; }

}  // namespace

TEST_CASE("an overwrite starts a new folder, and replaces a merged, unfinished or equal batch") {
  const Cluster cluster(4);
  for (const std::string& before : {std::string("true"), old_batch, old_batch + " --shard 0/2",
                                    new_batch, new_batch + " -H 2 --shard 1/2"}) {
    cluster.expect("rm -rf out; " + before);
    cluster.expect(new_batch);
    cluster.check_forecasts();
    CHECK(listing(cluster) == whole_folder);
    CHECK(cluster.expect("ls out/journal | wc -l").out == "1\n");
    cluster.expect("rm out/forecasts.csv; emmsp batch in.csv --out out --resume", 0, "4 of 4");
  }
  cluster.expect("ls out/journal >first; " + new_batch + " --resume", 0, "complete already");
  cluster.expect(new_batch + " && ! ls out/journal | cmp -s first");
  cluster.expect(new_batch + " --backtest");
  CHECK(listing(cluster) == "failures.csv journal manifest.json scores.csv\n");
  cluster.expect(R"(rm -r out; cp -r "$EMMSP_CHECKOUT"/tests/batch/format-1/out .; )" + new_batch);
  CHECK(listing(cluster) == whole_folder);
}

TEST_CASE("an array's tasks overwrite together, and the old batch stays whole until the last") {
  const Cluster cluster(6);
  cluster.expect(old_batch + " && cp -r out before");
  const std::string task = "SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_TASK_MAX=2 SLURM_ARRAY_TASK_ID=";
  cluster.expect(task + "2 " + new_batch + " && " + task + "0 " + new_batch + " --resume");
  cluster.expect("diff -r -x 'replacement-*' before out");
  cluster.expect(old_batch + " --resume", 0, "complete already");
  cluster.expect(task + "1 " + new_batch + " -H 2", 0, "the tasks disagree");
  cluster.expect(task + "0 " + new_batch + " --resume", 0, "resuming after 2 of 2");
  cluster.expect(task + "1 " + new_batch);
  cluster.check_forecasts();
  CHECK(cluster.series_in_journals() == 6);
  CHECK(listing(cluster) == whole_folder);

  if (has_mpi()) {
    cluster.expect("rm -r out; cp -r before out; ranks 2 " + new_batch);
    cluster.check_forecasts();
    CHECK(listing(cluster) == whole_folder);
  }
}

TEST_CASE("a first batch that was begun with --overwrite is guarded like any other") {
  const Cluster cluster(4);
  cluster.expect(new_batch + " --shard 0/2");
  cluster.expect("emmsp batch in.csv --out out", 1, "Add --resume");
  cluster.expect(old_batch + " --resume", 1, "--horizon was not given");
  cluster.expect("emmsp batch in.csv --out out --resume", 0, "resuming after 2 of 4");
  cluster.check_forecasts();
}

TEST_CASE("an overwrite that is killed between any two steps leaves whole results, and goes on") {
  const Cluster cluster(3);
  cluster.expect("emmsp backtest in.csv --origins 1 >scores.csv; " + old_batch +
                 " && mv out before");
  const std::string old_or_new =
      "cmp -s before/forecasts.csv out/forecasts.csv || cmp -s expected.csv out/forecasts.csv || "
      "cmp scores.csv out/scores.csv";
  struct Case {
    bool has_old;
    std::string batch;
    std::string again;
    std::string check;
  };
  const std::string scoring_anew = new_batch + " --backtest --origins 1";
  const std::string forecasts = "cmp expected.csv out/forecasts.csv";
  for (const Case& one :
       {Case{true, new_batch, " --resume", forecasts}, Case{false, new_batch, "", forecasts},
        Case{true, scoring_anew, " --resume",
             "cmp scores.csv out/scores.csv && [ ! -e out/forecasts.csv ]"}}) {
    int step = 1;
    for (;; ++step) {
      const std::string start = one.has_old ? "rm -rf out; cp -r before out; " : "rm -rf out; ";
      if (cluster.expect(start + signalled_at(step) + one.batch + "; echo $?").out == "0\n") break;
      INFO("killed at step " << step);
      REQUIRE(step < 30);
      if (one.has_old) cluster.expect(old_or_new);
      cluster.expect(one.batch + one.again + " && " + one.check);
      CHECK(cluster.expect("ls -A out | wc -l").out == "4\n");
      cluster.expect(one.batch + " --resume", 0, "complete already");
    }
    CHECK(step > 8);
  }
}

TEST_CASE("a task succeeds if another merges and takes over between any two of its steps") {
  const Cluster cluster(4);
  cluster.expect(old_batch + " && " + new_batch + " --shard 0/2 && mv out before");
  const std::string race = new_batch +
                           " --shard 1/2 & until [[ $(cut -d ' ' -f 3 /proc/$!/stat) == T ]]; do " +
                           "kill -0 $! || exit; sleep 0.01; done; " + new_batch +
                           " --resume --shard 1/2; other=$?; kill -CONT $!; wait $! && exit $other";
  for (int step = 1; step <= 10; ++step) {
    INFO("paused at step " << step);
    cluster.expect("rm -rf out; cp -r before out; " + signalled_at(step, SIGSTOP) + race);
    cluster.check_forecasts();
    CHECK(listing(cluster) == whole_folder);
    cluster.expect(new_batch + " --resume", 0, "complete already");
  }
}

TEST_CASE("an overwrite leaves every file alone that is not a batch's own") {
  const Cluster cluster(2);
  cluster.expect(old_batch + R"(
      mkdir -p out/replacement-parts out/replacement-0123456789abcdef/journal elsewhere
      ln -s ../elsewhere out/replacement-fedcba9876543210
      for file in out/{notes.txt,scores.csv,journal/diary.done,replacement-parts/manifest.json} \
          out/replacement-0123456789abcdef/journal/mine; do echo mine >$file; done
      cp out/manifest.json elsewhere
      grep -rl mine out | sort >mine; )" +
                 new_batch);
  cluster.check_forecasts();
  cluster.expect("grep -rl mine out | sort | cmp mine && test -s elsewhere/manifest.json");
  CHECK(cluster.expect("wc -l <mine").out == "5\n");

  const auto refused = [&](const std::string& set_up, const std::string& command, int status,
                           const std::string& words) {
    cluster.expect(set_up + "; rm -rf before; cp -r out before; " + command, status, words);
    cluster.expect("diff -r before out");
  };
  const std::string foreign = "is not a result of this folder's batch";
  refused("true", new_batch + " --backtest", 1, "out/scores.csv " + foreign);
  refused("true", "emmsp batch out/forecasts.csv --value emmsp --out out --overwrite", 2,
          "is an input, and --overwrite would replace it");
  const std::string empty = "rm -r out; mkdir out; ";
  refused(empty + "echo mine >out/forecasts.csv", new_batch, 1, foreign);
  refused(empty + "echo mine >out/failures.csv", new_batch + " --resume", 1, foreign);
  refused(empty + old_batch + " --shard 0/2; echo mine >out/forecasts.csv", new_batch, 1, foreign);
  refused(empty + R"(echo '{"format": "other", "format_version": 1}' >out/manifest.json)",
          new_batch, 1, "cannot be read as a batch's manifest");
  refused(empty + old_batch + "; sed -i '/format_version/s/2/3/' out/manifest.json", new_batch, 1,
          "Use a newer emmsp");
}

TEST_CASE("an overwrite in which every series fails leaves the old batch") {
  const Cluster cluster(2);
  cluster.expect(old_batch + " && cp -r out before && echo 'not yet exported' >bad.csv");
  const std::string kept = "the old batch in out stays as it is";
  cluster.expect("emmsp batch bad.csv --out out --overwrite", 1, kept);
  cluster.expect("emmsp batch bad.csv --out out --overwrite --resume", 1, "bad.csv");
  cluster.expect(new_batch + " --cutoff 1900-01-01", 1, kept);
  cluster.expect("diff -r before out");
  cluster.expect("emmsp batch bad.csv --out first --overwrite", 3, "No series has a result");
  cluster.expect("emmsp batch in.csv bad.csv --out out --overwrite", 3, "The rest were written");
  cluster.check_forecasts();
}

TEST_CASE("a full disk during an overwrite leaves the old results") {
  const Cluster cluster(100);
  cluster.expect(old_batch + " && cp -r out before");
  cluster.expect(
      "bash -c 'ulimit -f 40; exec " + new_batch + "' 2>&1 | cat >&2; exit ${PIPESTATUS[0]}", 1,
      "with --resume");
  cluster.expect("diff -r -x 'replacement-*' before out");
  cluster.expect(new_batch + " --resume", 0, "resuming after");
  cluster.check_forecasts();
}

}  // namespace emmsp::test
