// `batch --backtest`, checked against `emmsp backtest`.
#include "batch/cluster.hpp"

namespace emmsp::test {
namespace {

const std::string scoring = "emmsp batch in.csv --out out --backtest";
const std::string same_scores = " && cmp scores.csv out/scores.csv";

}  // namespace

TEST_CASE("a batch's scores are the bytes that backtest prints, means included") {
  const Cluster cluster;
  // One series has an awkward id and no errors to scale by, and one is too short.
  cluster.expect(R"(series 7 >in.csv
      printf '"a,\n""b",%s-01,0\n' {2011..2014}-{01..12} >>in.csv
      echo short,2020-01-01,1 >>in.csv)");
  for (const std::string options :
       {" -H 3", " -H 2 --origins 3 --stride 5 --scores crps,bias --level 50 --baselines none",
        " -H 1y --origins all --model naive --summarize sum"}) {
    cluster.expect("rm -rf out; emmsp backtest in.csv >scores.csv" + options, 3);
    cluster.expect(scoring + options, 3, "lists 1 failure");
    cluster.expect("true" + same_scores);
    CHECK(has(cluster.read("out/scores.csv"), "\n\"a,\n\"\"b\","));
    CHECK(has(cluster.read("out/scores.csv"), "\n,"));
    CHECK(cluster.expect("ls out | xargs").out ==
          "failures.csv journal manifest.json scores.csv\n");
  }
  cluster.expect("rm -r out; series 1 >in.csv; emmsp backtest in.csv >scores.csv; " + scoring +
                 same_scores);
}

TEST_CASE("a batch's scores do not depend on shards, ranks, files or stops") {
  const Cluster cluster;
  const std::string options = " -H 6 --origins 2 --scores wape";
  const std::string batch = scoring + options;
  cluster.expect("series 150 >in.csv; emmsp backtest in.csv >scores.csv" + options);
  cluster.expect("for i in 2 0 1; do " + batch + " --shard $i/3; done" + same_scores);
  cluster.expect("sed -i '$d' out/scores.csv; " + batch + " --resume" + same_scores, 0,
                 "written again");
  cluster.expect("rm -r out; " + batch + " & await_bytes 3000; kill -KILL $!; wait; " + batch +
                 " --resume" + same_scores);
  CHECK(cluster.series_in_journals() == 150);
  if (has_mpi()) cluster.expect("rm -r out; ranks 2 " + batch + same_scores);
  // Each file has a pool of its own, so files can be cut only without one.
  cluster.expect("emmsp backtest in.csv --pool none >scores.csv" + options);
  cluster.expect(R"(rm -r out; mkdir in
      awk -F, 'NR == 1 { header = $0; next }
               $1 != id { id = $1; if (n++ % 50 == 0) { file = "in/" (100 + n); print header >file } }
               { print >file }' in.csv
      emmsp batch in --out out --pool none --backtest)" +
                 options + same_scores);
}

TEST_CASE("a backtest's options come from a config file too, and may not change on resuming") {
  const Cluster cluster(2);
  cluster.write("batch.toml",
                "format_version = 2\nbacktest = true\noverwrite = true\norigins = 2\nstride = 3\n"
                "baselines = 'none'\nscores = ['bias', 'wape']\n");
  cluster.expect(
      "emmsp backtest in.csv --origins 2 --stride 3 --baselines none --scores bias,wape "
      ">scores.csv; emmsp batch in.csv --out out && emmsp batch in.csv --out out --config "
      "batch.toml" +
      same_scores);
  cluster.expect("rm -r out; " + scoring + " --shard 0/2");
  for (const std::string option :
       {"--origins 2", "--origins all", "--stride 3", "--baselines none", "--scores bias"}) {
    cluster.expect((scoring + " --resume ").append(option), 1, split(option, ' ')[0] + " was");
  }
  cluster.expect("emmsp batch in.csv --out out --resume", 1, "--backtest was true");
}

TEST_CASE("backtest and batch send a folder of files to batch --backtest") {
  const Cluster cluster(1);
  cluster.expect("mkdir in; emmsp backtest in", 1, "use emmsp batch --backtest");
  for (const std::string option :
       {"--origins 5", "--stride 2", "--baselines all", "--scores bias"}) {
    cluster.expect("emmsp batch in.csv --out out " + option, 2,
                   split(option, ' ')[0] + " is for a backtest. Add --backtest");
  }
  cluster.write("batch.toml", "origins = 5\n");
  cluster.expect("emmsp batch in.csv --out out --config batch.toml", 2, "Add --backtest");
  CHECK_FALSE(cluster.holds("out"));
}

}  // namespace emmsp::test
