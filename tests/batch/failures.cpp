// Bad files, bad series and bad usage.
#include "batch/cluster.hpp"
#include "commands/hash.hpp"

namespace emmsp::test {

TEST_CASE("bad files and series are listed, and the rest are written") {
  const Cluster cluster;
  cluster.expect(R"(mkdir in; series 5 | sed '/^s2,2012-03/s/,[0-9.]*$/,closed/' >in/b.csv
      : >in/a.csv; ln -s nowhere in/c.csv; { echo load; seq 30; echo off; seq 9; } >in/d.csv
      emmsp forecast in/b.csv >expected.csv)",
                 3);
  std::vector<std::string> runs = {
      "emmsp batch in --out out", "for i in 2 0 1; do emmsp batch in --out out --shard $i/3; done"};
  if (has_mpi()) runs.emplace_back("ranks 2 emmsp batch in --out out");
  for (const std::string& run : runs) {
    cluster.expect("rm -rf out; " + run, 3, "out/failures.csv lists 4 failures");
    cluster.check_forecasts();
    CHECK(cluster.expect("cut -d, -f1,2 out/failures.csv | xargs").out ==
          "input,unique_id in/a.csv, in/b.csv,s2 in/c.csv, in/d.csv,d.csv:load\n");
    CHECK(has(cluster.read("out/failures.csv"), "closed"));
  }
  cluster.expect("emmsp batch in --out out --resume", 3, "lists 4 failures");
}

TEST_CASE("resuming tries failed series again, and only those") {
  const Cluster cluster;
  cluster.expect("series 5 >in.csv; emmsp forecast in.csv >expected.csv");
  cluster.expect("emmsp batch in.csv --out whole");
  // The journal of a launch in which the third series failed for a reason that has passed.
  std::string journal = cluster.expect("cat whole/journal/*").out;
  journal.resize(journal.find("\nseries ") + 1);
  std::string body = "1\n";
  for (int i = 0; i < 5; ++i) {
    const std::string rows =
        i == 2 ? "in.csv,s2,bad luck\n"
               : cluster.expect("grep ^s" + std::to_string(i) + ", expected.csv").out;
    body += "0 " + std::to_string(i) + (i == 2 ? " failed " : " ok ") +
            std::to_string(rows.size()) + "\n" + rows;
  }
  cluster.write("failed", journal + "series " + std::to_string(body.size()) + " " +
                              commands::hash_text(commands::hash_of(body)) + "\n" + body);
  for (const std::string launch : {"00", "zz"}) {  // Before and after the new journal, by name.
    cluster.expect(
        "rm -rf out; mkdir -p out/journal; cp whole/manifest.json out; cp failed "
        "out/journal/shard-0-of-1.rank-0-of-1." +
        launch + ".done");
    cluster.expect("emmsp batch in.csv --out out --resume", 0, "trying the 1 that failed again");
    cluster.check_forecasts();
    CHECK(cluster.series_in_journals() == 6);
    CHECK(cluster.read("out/failures.csv") == "input,unique_id,error\n");
  }

  cluster.expect(
      "sed -i '/^s2,2012-03/s/,[0-9.]*$/,closed/' in.csv; emmsp batch in.csv --out merged", 3);
  cluster.expect("cp merged/*.csv .; emmsp batch in.csv --out merged --resume", 3,
                 "trying the 1 that failed again");
  cluster.expect("cmp forecasts.csv merged/forecasts.csv && cmp failures.csv merged/failures.csv");
}

TEST_CASE("an id stays the same on a night when another input cannot be read") {
  const Cluster cluster;
  const auto ids = [&](const std::string& night, const std::string& flags, int status) {
    cluster.expect(night + "; emmsp batch in --model naive -H 1 " + flags, status);
    return cluster.expect("tail -n +2 out/forecasts.csv | cut -d, -f1 | xargs").out;
  };
  const std::string unnamed =
      "rm -rf in out; mkdir in; (echo y; seq 9) | tee in/north.csv >in/south.csv";
  CHECK(ids(unnamed, "--out out", 0) == "north.csv:y south.csv:y\n");
  CHECK(ids(unnamed + "; : >in/south.csv", "--out out", 3) == "north.csv:y\n");
  CHECK(ids(unnamed + "; rm in/south.csv", "--out out", 0) == "north.csv:y\n");

  const std::string named = "rm -rf out; series 2 >in/north.csv; series 1 >in/south.csv";
  const std::string nightly = "--out out --overwrite --resume";
  CHECK(ids(named, nightly, 0) == "north.csv:s0 s1 south.csv:s0\n");
  CHECK(ids(": >in/south.csv", nightly, 3) == "north.csv:s0 s1\n");
  CHECK(ids("echo >in/south.csv", nightly, 3) == "north.csv:s0 s1\n");
  CHECK(ids("rm -r out", "--out out --prefix-ids", 3) == "north.csv:s0 north.csv:s1\n");
  cluster.expect("emmsp batch in --model naive -H 1 --out out --resume", 1, "--prefix-ids was");
}

TEST_CASE("a batch that an earlier release began keeps that release's ids") {
  const Cluster cluster;
  const std::string batch = "emmsp batch in --model naive -H 1 --out out";
  cluster.expect("mkdir in; (echo a; seq 9) >in/1.csv; (echo b; seq 9) >in/2.csv; " + batch);
  cluster.expect(
      R"(rm -r out/journal out/*.csv; sed -i '/"prefixed_ids"/,/]/d' out/manifest.json; )" + batch +
      " --resume");
  CHECK(cluster.expect("cut -d, -f1 out/forecasts.csv | xargs").out == "unique_id a b\n");
}

TEST_CASE("a column that only some files have fails the others") {
  const Cluster cluster(2);
  cluster.expect("sed 1s/y$/z/ in.csv >other.csv");
  cluster.expect("emmsp batch in.csv other.csv --value y --out out", 3, "other.csv");
  cluster.check_forecasts();
}

TEST_CASE("a file that changes after the survey is noticed") {
  const Cluster cluster;
  // The notes on the first 4,096 files fill the pipe, which holds the run before it reads the last.
  cluster.expect(R"(mkdir in; for i in {1000..5100}; do echo $'y\n1\nNA\n3' >in/$i.csv; done
      emmsp batch in --out out --model naive -H 1 --verbose 2>&1 |
        { read -r; echo 4 >>in/5100.csv; tail -n 1 >&2; }
      exit ${PIPESTATUS[0]})",
                 1, "in/5100.csv changed while the batch ran");
  CHECK_FALSE(cluster.holds("out/forecasts.csv"));
}

TEST_CASE("slips are refused before the folder is made") {
  const Cluster cluster(2);
  const std::string batch = "emmsp batch in.csv --out out ";
  for (const std::string shard : {"3/3", "1", "-1/2", "0/0", "a/b", "1/2/3", "0/99999999999"}) {
    cluster.expect("emmsp batch in.csv --out out --shard=" + shard, 2, "--shard takes I/N");
  }
  cluster.expect(batch + "--sep many", 2, "--sep");
  cluster.expect(batch + "typo.csv", 1, "cannot read typo.csv");
  cluster.expect(batch + "-", 2, "Save the data in a file");
  cluster.expect(batch + "<(cat in.csv)", 2, "Save the data in a file");
  cluster.expect("mkdir empty; emmsp batch empty --out out", 1, "holds no files");
  cluster.expect("emmsp batch . --out .", 2, "both an input and --out");
  cluster.expect("emmsp batch in.csv --out in.csv", 1, "cannot make the folder");
  cluster.expect("emmsp batch in.csv --out ''", 2, "--out");
  cluster.expect("emmsp batch in.csv", 2, "--out");
  CHECK_FALSE(cluster.holds("out"));
}

}  // namespace emmsp::test
