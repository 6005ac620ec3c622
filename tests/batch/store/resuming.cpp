// No stop loses finished work, and --resume repeats none of it.
#include <array>
#include <csignal>
#include <random>

#include "batch/cluster.hpp"

namespace emmsp::test {
namespace {

const std::string resume = "emmsp batch in.csv --out out --resume";

/// Signals a run, or one of its ranks, once it has written `bytes` to the journals and
/// `milliseconds` more have passed.
std::string interrupted(const std::string& signal, std::size_t bytes, unsigned milliseconds,
                        bool on_ranks) {
  return "goal=$(($(journal_bytes) + " + std::to_string(bytes) + ")); " +
         (on_ranks ? "ranks 2 " + resume + " & " : resume + " & echo $! >>pids; ") +
         "await_bytes $goal; sleep " + std::to_string(milliseconds) + "e-3; " +
         "kill -0 $! && kill -" + signal + " $(tail -n 1 pids); wait $!";
}

}  // namespace

TEST_CASE("runs that are killed at random moments resume to the same bytes") {
  constexpr int series = 600;
  const Cluster cluster(series);
  const bool may_use_ranks = has_mpi();
  const std::size_t size = cluster.read("expected.csv").size();
  const std::string resume_in_shards = resume + " --shard 0/2 && " + resume + " --shard 1/2";
  std::mt19937 random(7);
  int cut_short = 0;
  for (int round = 0; round < 4; ++round) {
    cluster.expect("rm -rf out");
    for (int stop = 0; stop < 4 && !cluster.holds("out/forecasts.csv"); ++stop) {
      const char* signal = std::array{"KILL", "KILL", "TERM", "USR1"}[random() % 4];
      const std::size_t bytes = stop == 0 ? 0 : 1 + random() % (size / 3);
      const bool on_ranks = random() % 3 == 0 && stop > 0 && may_use_ranks;
      cluster.expect(interrupted(signal, bytes, random() % 30, on_ranks) + "; [ $? != 124 ]");
      cut_short += cluster.holds("out/forecasts.csv") ? 0 : 1;
    }
    if (cluster.holds("out/forecasts.csv")) cluster.check_forecasts();
    cluster.expect(round % 2 == 0 ? resume : resume_in_shards);
    cluster.check_forecasts();
    CHECK(cluster.series_in_journals() == series);
  }
  CHECK(cut_short > 0);
}

TEST_CASE("SIGTERM and SIGUSR1 stop a run, with their status and no result") {
  const Cluster cluster;
  cluster.expect("series 5000 >in.csv");
  cluster.expect(interrupted("TERM", 1000, 0, false), 128 + SIGTERM, "stopped by SIGTERM");
  cluster.expect(interrupted("USR1", 1000, 0, false), 128 + SIGUSR1, "resuming after");
  CHECK(cluster.expect("ls -A out | xargs").out == "journal manifest.json\n");
}

TEST_CASE("SIGUSR1 stops a rank") {
  if (!has_mpi()) return skip("built without MPI");
  const Cluster cluster;
  cluster.expect("series 5000 >in.csv");
  cluster.expect(interrupted("USR1", 5000, 0, true), 128 + SIGUSR1, "--resume");
  CHECK_FALSE(cluster.holds("out/forecasts.csv"));
}

TEST_CASE("a journal that is torn or damaged anywhere loses only what follows") {
  const Cluster cluster(12);
  cluster.expect(resume + " && rm out/*.csv && mv out whole");
  const std::string name = split(cluster.expect("ls whole/journal").out, '\n').at(0);
  const std::string journal = cluster.read("whole/journal/" + name);
  const std::size_t last_record = journal.rfind("\nseries ") + 1;
  std::vector<std::size_t> places = {0, 5, 16, last_record, last_record + 8, journal.size() - 1};
  std::mt19937 random(11);
  for (int i = 0; i < 6; ++i) places.push_back(random() % journal.size());
  for (const std::size_t place : places) {
    const std::string start = journal.substr(0, place);
    for (const std::string& rest : {std::string(), '\0' + journal.substr(place + 1)}) {
      INFO("from byte " << place << (rest.empty() ? " torn" : " damaged"));
      cluster.expect("rm -rf out; cp -r whole out");
      cluster.write("out/journal/" + name, start + rest);
      cluster.expect(resume, 0, place >= last_record ? "resuming after" : "");
      cluster.check_forecasts();
      CHECK(cluster.series_in_journals() == 12);
    }
  }
}

TEST_CASE("a shard does not merge while another's journal is damaged") {
  const Cluster cluster(6);
  cluster.expect(resume + " --shard 0/2 && truncate -s -1 out/journal/*");
  cluster.expect(resume + " --shard 1/2", 0, "the journals lack");
  CHECK_FALSE(cluster.holds("out/forecasts.csv"));
  cluster.expect(resume + " --shard 0/2");
  cluster.check_forecasts();
}

TEST_CASE("a full disk is an error that leaves the folder resumable") {
  const Cluster cluster(100);
  // A limit on a file's size, in KiB, fails a write as a full disk does and needs no privilege.
  const auto limited = [](int kib) {
    return "bash -c 'ulimit -f " + std::to_string(kib) + "; exec " + resume + "' 2>&1 | cat >&2; " +
           "exit ${PIPESTATUS[0]}";
  };
  cluster.expect(limited(0), 1, "cannot write out/manifest.json");
  cluster.expect(limited(18), 1, "cannot write out/journal/");
  cluster.expect(limited(52), 1, "cannot write out/forecasts.csv");
  CHECK(cluster.expect("ls -A out | xargs").out == "journal manifest.json\n");
  cluster.expect("touch out/.emmsp-0123456789abcdef.tmp; " + resume, 0, "after 100 of 100");
  cluster.check_forecasts();
  CHECK(cluster.series_in_journals() == 100);
  CHECK_FALSE(cluster.holds("out/.emmsp-0123456789abcdef.tmp"));
}

TEST_CASE("a used folder is refused without --resume, and left as it was") {
  const Cluster cluster(4);
  const std::string batch = "emmsp batch in.csv --out out";
  cluster.expect(batch + " --shard 0/2 && cp -r out before");
  for (const std::string shard : {"", " --shard 0/2", " --shard 1/3"}) {
    cluster.expect(batch + shard, 1, "Add --resume");
  }
  cluster.expect(batch + " --shard 1/2 -H 3", 1, "--horizon was not given and is now 3");
  cluster.expect("diff -r before out && " + resume + " && rm -r before && cp -r out before");
  cluster.expect(batch, 1, "Add --resume");
  cluster.expect(resume, 0, "complete already");
  cluster.expect("diff -r before out && rm out/manifest.json");
  cluster.expect(resume, 1, "no manifest");
  cluster.check_forecasts();
}

TEST_CASE("resuming refuses changed inputs, and any changed option") {
  const Cluster cluster(4);
  const std::string batch = "emmsp batch in --out out --resume";
  cluster.expect("mkdir kept; cp in.csv kept/a.csv; cp in.csv kept/b.csv; cp -r kept in; " + batch +
                 " --shard 0/2");
  const auto refused = [&](const std::string& change, const std::string& words) {
    cluster.expect("rm -r in; cp -r kept in; " + change + "; " + batch, 1, words);
  };
  refused("sed -i '2s/,1/,2/' in/b.csv; touch -r kept/b.csv in/b.csv", "in/b.csv has changed");
  refused("cp in.csv in/c.csv", "in/c.csv is a new input");
  refused("rm in/b.csv", "\"b.csv\" is gone");
  refused("mv in/a.csv in/0.csv", "was \"a.csv\" and is now \"0.csv\"");

  const std::vector<std::string> options = {
      "--horizon 3",      "--model naive",    "--window 9",       "--step 2",
      "--neighbors 5",    "--period none",    "--level 80",       "--floor none",
      "--outliers keep",  "--value y",        "--time ds",        "--id unique_id",
      "--exog x",         "--cutoff 2014-01", "--layout columns", "--na x",
      "--date-order ymd", "--sep ,",          "--decimal .",      "--encoding utf-8",
      "--freq MS",        "--agg sum",        "--fill zero",      "--closed none",
      "--quantiles 10",   "--point mean",     "--ceiling 900",    "--summarize sum",
      "--calendar none",  "--tz UTC"};
  cluster.expect("rm -r in; cp -r kept in; sed -i '1s/$/,x/;2,$s/$/,1/' in/*; rm -r out; " + batch +
                 " --shard 0/2");
  for (const std::string& option : options) {
    cluster.expect((batch + ' ').append(option), 1, split(option, ' ')[0] + " was");
  }
  cluster.write("next.csv", "ds,x\n2030-01-01,1\n");
  const std::vector<std::string> side_files = {"--holidays next.csv", "--future next.csv"};
  for (const std::string& option : side_files) {
    cluster.expect((batch + ' ').append(option), 1, split(option, ' ')[0] + " was");
  }
  cluster.expect(batch + " --threads 1");
}

}  // namespace emmsp::test
