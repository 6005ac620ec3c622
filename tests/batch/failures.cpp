// Bad files, bad series and bad usage.
#include "batch/cluster.hpp"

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
          "input,unique_id in/a.csv, in/b.csv,s2 in/c.csv, in/d.csv,load\n");
    CHECK(has(cluster.read("out/failures.csv"), "closed"));
  }
  cluster.expect("emmsp batch in --out out --resume", 3, "lists 4 failures");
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
